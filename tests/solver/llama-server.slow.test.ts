import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { rootPath } from "../../src/core/solver.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { hasLlamaServer, startLlamaServer } from "../support/llama-server.js";
import { drive } from "./helpers.js";
import { counting, expectGreedyStepsToMatchOneGo, smallModelPath } from "./small-model.js";

if (!hasLlamaServer) {
  process.stderr.write(
    "Skipping the tests against llama.cpp: llama-server is not on PATH. conda-forge has it as llama.cpp.\n",
  );
}

describe.skipIf(!hasLlamaServer)("a real llama-server", () => {
  let server: Awaited<ReturnType<typeof startLlamaServer>>;
  let solver: OpenAiSolver;

  beforeAll(async () => {
    server = await startLlamaServer(await smallModelPath(), 1024);
    solver = new OpenAiSolver({ url: server.url, dialect: "auto" });
  });
  afterAll(() => server?.close());

  it("writes the same a step at a time as in one go", async () => {
    await expectGreedyStepsToMatchOneGo(solver);
    expect(solver.name).toMatch(/\.gguf$/);
  });

  it("counts the prompt of a call that is cut at a step as it does a whole call's", async () => {
    const [cut, whole] = [drive(solver), drive(solver)];
    expect((await cut.one(counting, { until: "step" })).state).toBe("open");
    await whole.one(counting, { maxTokens: 1 });
    expect(cut.usage.promptTokens).toBe(whole.usage.promptTokens);
  });

  it("gives more samples than it has slots", async () => {
    const { start, usage } = drive(solver, { maxTokens: 4, temperature: 1.5, seed: 1 });
    const paths = await Promise.all(start(rootPath("Name a fruit."), { n: 8 }));
    expect(new Set(paths.map((path) => path.text)).size).toBeGreaterThan(3);
    expect(usage.completionTokens).toBeLessThanOrEqual(32);
  });

  it("cuts a path that outgrows its context, and refuses such a problem", async () => {
    const { one } = drive(solver);
    const long = "7".repeat(2_000);
    expect((await one({ ...counting, text: `${long}\n\n` })).state).toBe("cut");
    await expect(one(rootPath(long))).rejects.toMatchObject({ code: "context_exceeded" });
  });
});
