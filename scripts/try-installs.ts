// Installs Stepwise outside the checkout, from `npm pack` and from a git URL, and uses each install as a user would.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { StepwiseClient } from "../src/client/index.js";
import { packagePath } from "../src/core/package-path.js";

const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";
const PATIENCE_MS = 600_000;
const checkout = packagePath("");
const scratch = mkdtempSync(join(tmpdir(), "stepwise-installs-"));
// npm hands these on to the install that it makes in order to build a git dependency.
const env = {
  ...process.env,
  ONNXRUNTIME_NODE_INSTALL: "skip",
  NODE_LLAMA_CPP_SKIP_DOWNLOAD: "true",
  STEPWISE_DATA_DIR: join(scratch, "data"),
};

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, env, encoding: "utf8", timeout: PATIENCE_MS, stdio: "pipe" });
}

function tarball(): string {
  const packed = run(checkout, "npm", "pack", "--silent", "--pack-destination", scratch);
  return join(scratch, packed.trim().split("\n").at(-1) as string);
}

/** The working tree as a repository of one commit, so that changes are tried before they are committed. */
function repository(): string {
  const folder = join(scratch, "repository");
  const files = run(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
    "\0",
  );
  for (const file of files)
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(folder, file));
  // Whatever we omit, npm installs these for its build, and they are most of a gigabyte.
  const { optionalDependencies: _, ...manifest } = JSON.parse(
    readFileSync(join(folder, "package.json"), "utf8"),
  );
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));

  const settings = [
    "core.compression=0",
    "user.name=CI",
    "user.email=ci@example.invalid",
    "commit.gpgsign=false",
  ];
  const git = (...args: string[]): string =>
    run(folder, "git", ...settings.flatMap((each) => ["-c", each]), ...args);
  git("init", "--quiet");
  git("config", "core.compression", "0");
  git("add", ".");
  git("commit", "--quiet", "--message", "Snapshot");
  return `git+${pathToFileURL(folder)}`;
}

/** Runs the installed command until it has printed `awaited` and `use` is done. */
async function during(
  app: string,
  args: string[],
  awaited: RegExp,
  use?: (found: string) => Promise<void>,
): Promise<void> {
  const child = spawn(join(app, "node_modules/.bin/stepwise"), args, { cwd: app, env, timeout: PATIENCE_MS });
  const closed = once(child, "close");
  try {
    const found = await outputOf(child, awaited);
    await use?.(found);
  } finally {
    child.kill();
    await closed;
  }
}

function outputOf(child: ChildProcess, awaited: RegExp): Promise<string> {
  let output = "";
  return new Promise((resolve, reject) => {
    child.once("close", () => reject(new Error(`It never printed ${awaited}:\n${output}`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (data) => {
        output += data;
        const [found] = awaited.exec(output) ?? [];
        if (found) resolve(found);
      });
    }
  });
}

async function useServer(url: string): Promise<void> {
  const client = new StepwiseClient({ url });
  assert.equal((await client.verify({ problem, steps: ["3 * 12 = 38 pens."] })).verdict, "refuted");
  assert.equal((await client.solve({ problem, strategy: "best_of_k", k: 2 })).answer, "31");

  const page = await (await fetch(url)).text();
  const linked = [...page.matchAll(/<(?:script|link)\b[^>]*\b(?:src|href)="(?!data:)([^"]+)"/g)];
  assert.ok(linked.length > 0, `The playground is not served: ${page}`);
  for (const path of ["openapi.yaml", "docs", ...linked.map(([, path]) => path as string)]) {
    const response = await fetch(new URL(path, url));
    assert.equal(response.status, 200, `${path}: ${await response.text()}`);
  }
}

async function tryInstall(name: string, source: () => string, solverUrl: string): Promise<void> {
  const start = performance.now();
  const app = join(scratch, name);
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), "{}");
  run(app, "npm", "install", "--omit=optional", "--prefer-offline", "--no-audit", "--no-fund", source());

  const installed = join(app, "node_modules/stepwise-prm");
  for (const folder of ["web/static", "trainer/stepwise_trainer"])
    assert.deepEqual(filesIn(join(installed, folder)), filesIn(join(checkout, folder)));
  assert.ok(existsSync(join(installed, "dist/library/index.d.ts")), "It has no declarations.");
  run(app, "node", "--input-type=module", "--eval", 'import "stepwise-prm"; import "stepwise-prm/client";');

  await during(
    app,
    ["serve", "--port", "0", "--solver-url", solverUrl],
    /(?<=listening on )\S+(?=,)/,
    useServer,
  );
  // A round has been through the trainer. The export and the gate that follow have tests of their own.
  await during(app, ["train", "--max-seconds", "0", "--train-device", "cpu"], /Phase: exporting/);
  console.log(
    `Installed from ${name}, it verifies, solves and trains (${Math.round((performance.now() - start) / 1000)} s).`,
  );
}

function filesIn(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return files.filter((file) => !file.includes("__pycache__")).sort();
}

const sources = { tarball, git: repository };
const wanted = Object.entries(sources).filter(([name]) => [undefined, name].includes(process.argv[2]));
assert.ok(wanted.length > 0, "Name `tarball` or `git`, or neither for both.");

const content = "3 * 12 = 36 pens.\n\n36 - 5 = 31.\n\nThe answer is \\boxed{31}.";
const solver = createServer((_, response) => {
  // One body serves as the list of models and as every completion.
  const body = { data: [{ id: "scripted" }], choices: [{ message: { content }, finish_reason: "stop" }] };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
});
await once(solver.listen(0, "127.0.0.1"), "listening");
try {
  const url = `http://127.0.0.1:${(solver.address() as AddressInfo).port}/v1`;
  for (const [name, source] of wanted) await tryInstall(name, source, url);
} finally {
  solver.close();
  rmSync(scratch, { recursive: true, force: true });
}
