import { afterAll, describe, expect, it, vi } from "vitest";
import { solverOptionsOf } from "../../src/cli/open-models.js";
import { resolveSettings } from "../../src/cli/settings.js";
import { prmFlags, solverFlags } from "../../src/cli/shared-flags.js";
import { StepwiseClient } from "../../src/client/index.js";
import { stepwise } from "../support/cli.js";
import { bundledManifest, pens } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { startScriptedPooling } from "../support/scripted-pooling.js";
import { RIGHT, serveHere, WRONG } from "./helpers.js";

const { problem } = pens;
const pooling = await startScriptedPooling();
const [good, bad] = [
  await startScriptedLlm({ solution: RIGHT }),
  await startScriptedLlm({ solution: WRONG }),
];
afterAll(() => Promise.all([pooling, good, bad].map((server) => server.close())));

const { url, config } = await serveHere(`
prm: mine
prms:
  qwen:
    kind: vllm
    url: ${pooling.url}
    model: Qwen/Qwen2.5-Math-PRM-7B
    key: prm-secret
  mine: {}
solver-url: ${good.url}
solver-key: default-secret
solvers:
  weak: { url: "${bad.url}", model: small }
`);
const client = new StepwiseClient({ url });

describe("a server with several models", () => {
  it("picks a PRM by name, and answers with a name that can be sent back", async () => {
    const mine = `mine@${bundledManifest.version}`;
    expect((await client.ready()).prm).toBe(mine);
    const [first, second] = await client.verifyBatch([pens, { ...pens, prm: "qwen" }]);
    expect(first.prm).toBe(mine);
    expect(second).toMatchObject({ verdict: "refuted", steps: [{ model_score: 0.25 }, {}] });
    for (const { prm } of [first, second]) expect((await client.verify({ ...pens, prm })).prm).toBe(prm);
    await expect(client.verify({ ...pens, prm: "qwen@old" })).rejects.toMatchObject({ status: 404 });
  });

  it("picks a solver by its name or its model's, and gives each only its own key", async () => {
    const solve = (solver) => client.solve({ problem, solver, prm: "qwen", strategy: "best_of_k", k: 1 });
    const results = await Promise.all([undefined, "scripted", "weak", "small"].map(solve));
    expect(results.map(({ answer }) => answer)).toEqual(["31", "31", "33", "33"]);
    expect(bad.requests.map(({ headers }) => headers.authorization)).not.toContain("Bearer default-secret");
  });

  it("scores eight equal samples once, and counts eight votes", async () => {
    const before = pooling.requests.length;
    const { votes } = await client.solve({
      problem: `${problem} Why?`,
      prm: "qwen",
      strategy: "best_of_k",
      k: 8,
    });
    expect(votes).toEqual([{ answer: "31", count: 8 }]);
    expect(pooling.requests.length - before).toBe(1);
  });

  it("takes no URL from a request", async () => {
    await expect(client.solve({ problem, solver: bad.url })).rejects.toThrow("use scripted or weak");
    await expect(client.verify({ ...pens, prm: pooling.url })).rejects.toThrow("Use mine or qwen");
  });

  it("lists a remote PRM without its key or address", async () => {
    const prms = await client.listPrms();
    expect(prms).toMatchObject([{ name: "mine" }, { name: "qwen", remote: { kind: "vllm" } }]);
    expect(JSON.stringify(prms)).not.toMatch(/secret|127\.0/);
  });

  it("has versions for a folder, and neither runs nor versions for a remote PRM", async () => {
    expect(await client.activateVersion("mine", bundledManifest.version)).toMatchObject({ name: "mine" });
    const refusal = { status: 409, message: expect.stringContaining("qwen runs elsewhere") };
    await expect(client.startRun({ prm: "qwen" })).rejects.toMatchObject(refusal);
    await expect(client.activateVersion("qwen", "1")).rejects.toMatchObject(refusal);
  });
});

describe("commands", () => {
  it("audit a remote PRM, without the probe that needs weights", async () => {
    const args = ["audit", "--config", config, "--prm", "qwen", "--probes", "tokens", "--json"];
    const { stdout, stderr } = await stepwise(args);
    expect(stdout, stderr).toMatch(/This probe needs weights, and qwen@\w+ is remote/);
  });

  it("refuse to train one", async () => {
    const { code, stderr } = await stepwise(["train", "--config", config, "--prm", "qwen"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("qwen runs elsewhere")]);
  });
});

describe("settings", () => {
  const resolve = (typed, environment = {}) => {
    const commandLine = Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, [value]]));
    return resolveSettings({ ...prmFlags, ...solverFlags }, { commandLine, environment });
  };

  it("take the default solver from --solver, then its flags, then the first name", () => {
    const environment = { STEPWISE_SOLVERS: '{"a": {"model": "A"}, "b": {"model": "B"}}' };
    const model = (flags) => solverOptionsOf(resolve(flags, environment)).model;
    expect([{}, { solverModel: "C" }, { solver: "b", solverModel: "C" }].map(model)).toEqual(["A", "C", "B"]);
    expect(() => model({ solver: "c" })).toThrow("Use a or b");
  });

  it("read a key from a variable, and numbers from texts", () => {
    vi.stubEnv("JUDGE_KEY", "0123");
    const prms = `{j: {kind: genprm, url: ${good.url}, model: m, key_env: JUDGE_KEY, maxTokens: 9}}`;
    expect(resolve({ prms }).prms.get("j")).toMatchObject({ key: "0123", maxTokens: 9 });
    vi.unstubAllEnvs();
  });

  const remote = `url: ${good.url}, model: m`;
  it.each([
    [`{a: {${remote}, key: secret}}`, "`kind` must be one of"],
    [`{a: {kind: vllm, ${remote}, votes: 3}}`, "unknown field: `votes`"],
    [`{a: {kind: judge, ${remote}, votes: 0}}`, "`votes` must be at least 1"],
    [`{a: {kind: judge, ${remote}, key:secret}}`, "`prms.a` must be a map"],
    [`{a: {kind: judge, ${remote}, key-env: secret}}`, "is empty"],
    ["{a: {kind: judge, url: secret, model: m}}", "must be an HTTP URL"],
    ["{a@1: {}}", "--prms must be a map"],
    ["{a: {key: secret", "not valid YAML"],
  ])("refuse %s, and quote no key", (prms, message) => {
    expect(() => resolve({ prms })).toThrow(message);
    expect(() => resolve({ prms })).not.toThrow("secret");
  });
});
