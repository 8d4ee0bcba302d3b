// @ts-check
// Installs and builds whatever is out of date. It is JavaScript, as it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** @param {string} command */
function run(command) {
  const { status } = spawnSync(command, {
    shell: true,
    // Standard output is left to the command that this prepares for.
    stdio: ["ignore", process.stderr, process.stderr],
    // Neither package may download or compile: the CPU builds come inside them.
    env: { ONNXRUNTIME_NODE_INSTALL: "skip", NODE_LLAMA_CPP_SKIP_DOWNLOAD: "true", ...process.env },
  });
  if (status === 0) return;
  console.error(`Set-up stopped, as \`${command}\` failed. Mend what it reports above, and try again.`);
  process.exit(1);
}

const stamp = "node_modules/.stepwise-lock";
const wanted = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  // Unlike `npm ci`, this keeps what is there already, such as onnxruntime's CUDA libraries.
  run("npm install --no-save --include=dev --no-audit --no-fund");
  writeFileSync(stamp, wanted);
}
run("node node_modules/typescript/bin/tsc --project tsconfig.build.json");
run("node node_modules/typescript/bin/tsc --project web");
