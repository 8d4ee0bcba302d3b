// Installs Stepwise outside the checkout, from `npm pack` and from a git URL, and uses each install as a user would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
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
const COMMAND = "node_modules/.bin/stepwise";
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
  // Whatever we omit, npm installs every dependency for its build. Those that the build does not read are a gigabyte.
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const compiler = Object.entries(manifest.devDependencies).filter(([name]) =>
    /^typescript$|^@types\//.test(name),
  );
  const lighter = { ...manifest, optionalDependencies: {}, devDependencies: Object.fromEntries(compiler) };
  writeFileSync(join(folder, "package.json"), JSON.stringify(lighter));

  const settings = ["user.name=CI", "user.email=ci@example.invalid", "commit.gpgsign=false"];
  const git = (...args: string[]): string =>
    run(folder, "git", ...settings.flatMap((each) => ["-c", each]), ...args);
  git("init", "--quiet");
  git("config", "core.compression", "0");
  git("add", ".");
  git("commit", "--quiet", "--message", "Snapshot");
  return `git+${pathToFileURL(folder)}`;
}

async function whileServing(
  app: string,
  solverUrl: string,
  use: (url: string) => Promise<void>,
): Promise<void> {
  const args = ["serve", "--port", "0", "--solver-url", solverUrl];
  const child = spawn(join(app, COMMAND), args, {
    cwd: app,
    env,
    stdio: ["ignore", "pipe", "inherit"],
    timeout: PATIENCE_MS,
  });
  const closed = once(child, "close");
  try {
    const [greeting] = await Promise.race([once(child.stdout, "data"), closed]);
    await use(/listening on (\S+),/.exec(greeting)?.[1] ?? assert.fail("The server did not start."));
  } finally {
    child.kill();
    await closed;
  }
}

function compileAndRun(app: string): void {
  const program = `
    import { Stepwise } from "stepwise-prm";
    import { StepwiseClient } from "stepwise-prm/client";
    export const solve = async (problem: string) => (await Stepwise.open()).solve({ problem });
    // @ts-expect-error
    export const misuse = () => new StepwiseClient().solve({ problem: "?", strategy: "guess" });`;
  writeFileSync(join(app, "program.mts"), program);
  const tsc = packagePath("node_modules/.bin/tsc");
  run(app, tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "program.mts");
  run(app, "node", "program.mjs");
}

/** The least that needs the trainer: it takes a step on a tiny PRM. */
function train(app: string, installed: string): void {
  const rows = readFileSync(join(installed, "models/anchors.jsonl"), "utf8").split("\n").slice(0, 6);
  writeFileSync(join(app, "rows.jsonl"), rows.join("\n"));
  const fit = [
    "--data",
    "rows.jsonl",
    "--out",
    "fitted",
    "--max-tokens",
    "50",
    "--frozen-layers",
    "0",
    "--train-device",
    "cpu",
  ];
  run(app, join(app, COMMAND), "train", "--base", packagePath("tests/formats/format-1/root"), ...fit);
  assert.ok(existsSync(join(app, "fitted/model.onnx")), "The trainer wrote no model.");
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
  for (const folder of ["docs", "examples", "web/static", "trainer/stepwise_trainer"])
    assert.deepEqual(filesIn(join(installed, folder)), filesIn(join(checkout, folder)));
  compileAndRun(app);
  await whileServing(app, solverUrl, useServer);
  train(app, installed);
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
