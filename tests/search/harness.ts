import { vi } from "vitest";
import { SolveRequest, SolveResult } from "../../src/core/solve-schema.js";
import { solve } from "../../src/search/solve.js";
import { strategies as loading } from "../../src/search/strategy.js";
import { FakeVerifier, type Script } from "../support/fakes.js";

// Fake timers must not run out while the strategies still load.
export const strategies = Object.keys(await loading);
export const stepSearches = ["beam", "dvts", "mcts", "particle"];

/** Runs a search, and checks the reply against its schema. It scores as one that nobody watches. */
export async function search(
  fields,
  solver,
  verifier = new FakeVerifier(),
  signal = new AbortController().signal,
) {
  const nodes = [];
  const request = SolveRequest.parse({ problem: "What is 3 + 4?", seed: 1, score_all: false, ...fields });
  const result = await solve(request, { solver, verifier }, signal, (node) => nodes.push(node));
  return { ...SolveResult.parse(result), nodes };
}

/** Runs fake timers until the work settles. */
export async function timed<T>(work: Promise<T>) {
  const start = Date.now();
  const measured = work.then((result) => ({ ...result, elapsed: Date.now() - start }));
  measured.catch(() => {});
  await vi.runAllTimersAsync();
  return measured;
}

export const TOY_TOKENS = 5 * 8 + 4;

/**
 * Writes five steps of eight words and an answer of four. A step slips with the given chance, and any slip spoils
 * the answer, which is otherwise 7. Each step states its score: a noisy sign of whether it slipped.
 */
export function toy(slip = 0.25): Script {
  return ({ text, depth, random }) => {
    if (depth >= 5) return `The answer is \\boxed{${text.includes("slip") ? random.int(8, 40) : 7}}.`;
    const slipped = random.chance(slip);
    const score = (slipped ? 0.05 : 0.45) + 0.5 * random.next();
    return `We go on by a ${slipped ? "slip" : "rule"} w${random.int(0, 1e6)} [${score.toFixed(3)}].\n\n`;
  };
}
