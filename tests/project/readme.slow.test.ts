import { expect, it } from "vitest";
import { SolveResult } from "../../src/core/solve-schema.js";
import { fallbackModel } from "../../src/solver/embedded/model-file.js";
import { startServer } from "../support/cli.js";
import { blocksOf, paste } from "../support/manual.js";

const [start, verify, solve] = blocksOf("README.md");

it("the README's request runs as written, against `npm start` and its embedded solver", async () => {
  expect(start.split("\n")).toContain("npm start");
  // The models that come before it are downloads of gigabytes.
  const { url } = await startServer(["--solver-model", fallbackModel], ["npm", "start", "--"]);
  const strategies = ["best_of_k", "beam", "mcts"];
  const request = solve.replace("http://127.0.0.1:8710", url);
  const replies = await paste(strategies.map((strategy) => request.replace("best_of_k", strategy)));

  const results = replies.map((reply) => SolveResult.parse(JSON.parse(reply)));
  expect(results.map(({ strategy }) => strategy)).toEqual(strategies);
  for (const result of results) {
    expect(result.candidates.map(({ solution }) => solution)).toContain(result.solution);
    expect(result.steps.length).toBeGreaterThan(0);
    expect(result.usage.solver_completion_tokens).toBeGreaterThan(0);
  }
});

it("the README's command prints what it shows", async () => {
  expect(await paste([verify])).toEqual(blocksOf("README.md", "text"));
});
