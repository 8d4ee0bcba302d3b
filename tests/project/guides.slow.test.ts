import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { blocksOf, paste } from "../support/manual.js";
import { scratchFolder } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { TINY_PRM } from "../support/tiny-prm.js";

/** A folder as docs/install.md leaves it. Its package holds only what package.json ships. */
function project() {
  const cwd = scratchFolder();
  const { files, bin } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  for (const file of files.filter((each) => !each.startsWith("!"))) {
    const installed = join(cwd, "node_modules/stepwise-prm", file);
    mkdirSync(dirname(installed), { recursive: true });
    symlinkSync(packagePath(file), installed);
  }
  const commands = join(cwd, "node_modules/.bin");
  mkdirSync(commands);
  const command = `#!/bin/sh\nexec node "${packagePath(bin.stepwise)}" "$@"\n`;
  writeFileSync(join(commands, "stepwise"), command, { mode: 0o755 });
  return { cwd, PATH: `${commands}:${process.env.PATH}` };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

/** `standIns` replace what is not to be had here. */
async function follow(guide, standIns = {}) {
  const [{ cwd, PATH }, port] = [project(), await freePort()];
  const changes = Object.entries({ ":8710": `:${port}`, ...standIns });
  const blocks = blocksOf(`docs/guides/${guide}.md`).map((block) =>
    changes.reduce((text, [written, used]) => text.replaceAll(written, used), block),
  );
  const env = { PATH, STEPWISE_PORT: port, STEPWISE_DEVICE: "cpu", STEPWISE_THREADS: "1" };
  return { cwd, printed: await paste(blocks, { cwd, env }) };
}

it("the guide to an app gets a checked reply and a searched one", async () => {
  const llm = await startScriptedLlm({ solution: "17 * 23 = 391.\n\nThe answer is \\boxed{391}." });
  onTestFinished(llm.close);
  const { printed } = await follow("app", { "http://localhost:8000/v1": llm.url });
  const [ready, checked, searched, sdk] = printed;
  expect(ready).toContain('"status":"ready"');
  expect(JSON.parse(checked).stepwise.verdict).toBe("no_error_found");
  expect(JSON.parse(searched).stepwise).toMatchObject({ answer: "391", confidence: expect.any(Number) });
  expect(sdk).toMatch(/boxed\{391\}\.\nScore: [01]\b/);
});

it("the guide to a GPU serves and measures a network, here a tiny one on the CPU", async () => {
  const { printed } = await follow("gpu", { "Qwen/Qwen2.5-Math-PRM-7B": TINY_PRM, webgpu: "cpu" });
  const [ready, verified, report] = printed;
  expect(ready).toContain('"device":"cpu"');
  expect(JSON.parse(verified).usage.prm_tokens).toBeGreaterThan(0);
  expect(report).toMatch(/tiny@\w+ on 60 solutions.*tuned here/s);
});

it("the guide to fitting makes a PRM, serves it, and starts a run on it", async () => {
  const [, report, served, started, listed] = (await follow("fit")).printed;
  expect(report).toMatch(/mine@\w+ on 60 solutions.*Floor/s);
  expect(served).toMatch(/"prm":"mine@\w+".*"created_at"/s);
  const { id } = JSON.parse(started);
  expect(JSON.parse(listed).runs).toMatchObject([{ id, prm: "mine", error: null }]);
});

it("the guide to RL audits the PRM, and rewards the right solution", async () => {
  const { cwd, printed } = await follow("rl");
  const [audited, rewarded] = printed;
  expect(audited).toContain("Over a limit: read audit.html");
  expect(readFileSync(join(cwd, "audit.html"), "utf8")).toContain("</html>");
  const [right, wrong] = JSON.parse(/\[.*\]/.exec(rewarded)[0]);
  expect(right).toBeGreaterThan(0.5);
  expect(wrong).toBeLessThanOrEqual(0.01);
  expect(existsSync(join(cwd, "verl_reward.py"))).toBe(true);
});
