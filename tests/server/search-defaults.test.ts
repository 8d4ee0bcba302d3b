import { expect, onTestFinished, test } from "vitest";
import { startReplica, startSolver, startWorker } from "../jobs/cluster.js";
import { stepwise } from "../support/cli.js";
import { scratchFile } from "../support/prm.js";
import { noRedis, startRedis } from "../support/redis.js";
import { startScriptedLlm, tokenize } from "../support/scripted-llm.js";
import { startService } from "../support/service.js";

const problem = "What is 3 + 4?";
const [short, long] = ["3 + 4 = 7, so \\boxed{7}.", `${"and on ".repeat(20_000)}\\boxed{7}.`];

test("a config file's search-defaults hold for /solve and /v1, and cancelled samples are counted", async () => {
  // The first call runs on until it is hung up on.
  const llm = await startScriptedLlm({
    solution: ({ seed }) => (seed === 0 ? long : short),
    tokenDelayMs: 10,
  });
  onTestFinished(llm.close);
  const config = scratchFile("stepwise.yaml", "search-defaults:\n  k: 16\n  lead: 2\n  score-all: true");
  const service = await startService(llm, ["--config", config]);

  const { body } = await service.post("/solve", { problem });
  expect(body).toMatchObject({ stop_reason: "settled", votes: [{ count: 2 }], usage: { solver_calls: 3 } });
  expect(body.usage.solver_completion_tokens).toBeGreaterThan(2 * tokenize(short).length);
  await service.idle();

  const messages = [{ role: "user", content: problem }];
  const chat = await service.post("/v1/chat/completions", { model: "scripted@auto", messages, seed: 1 });
  expect(chat.body.stepwise.votes).toEqual([{ answer: "7", count: 2 }]);
  expect(llm.requests.at(-1).body.logprobs).toBe(true);
  expect(chat.text).not.toMatch(/top_logprobs|certaint/);
  expect((await service.post("/solve", { problem, lead: 4, seed: 1 })).body.votes).toMatchObject([
    { count: 4 },
  ]);
});

test("a default rule of selection does not replace a plain vote that is asked for", async () => {
  const llm = await startScriptedLlm({ solution: () => short });
  onTestFinished(llm.close);
  const defaults = ["--search-defaults", "{select: best, k: 2}"];
  const service = await startService(llm, defaults);
  const messages = [{ role: "user", content: problem }];
  const rulesOf = async (strategy) => {
    const flags = ["--strategy", strategy, "--solver-url", llm.url, "--json", ...defaults];
    return [
      (await service.post("/solve", { problem, strategy })).body.select,
      (await service.post("/v1/chat/completions", { model: `scripted@${strategy}`, messages })).body.stepwise
        .select,
      JSON.parse((await stepwise(["solve", problem, ...flags])).stdout).select,
    ];
  };
  expect(await rulesOf("majority")).toEqual(["majority", "majority", "majority"]);
  expect(await rulesOf("auto")).toEqual(["best", "best", "best"]);
  expect((await service.post("/solve", { problem, strategy: "majority", select: "hmr" })).body.select).toBe(
    "hmr",
  );
});

test.skipIf(noRedis)(
  "a job takes the defaults of the server that accepted it, under its own fields",
  async () => {
    const [redis, solver] = await Promise.all([startRedis(onTestFinished), startSolver()]);
    const [server] = await Promise.all([
      startReplica(redis, ["--search-defaults", "{strategy: majority, k: 5}"]),
      startWorker(redis, solver),
    ]);
    const { id } = await server.client.submitJob({ type: "solve", request: { problem: "Double 2.", k: 2 } });
    expect((await server.ended(id)).result).toMatchObject({ strategy: "majority", votes: [{ count: 2 }] });
  },
);

test("a bad default is refused by its name", async () => {
  const { code, stderr } = await stepwise(["solve", problem, "--search-defaults", "{lead: many}"]);
  expect([code === 0, stderr]).toEqual([false, expect.stringMatching(/`search-defaults`.*`lead`/)]);
});
