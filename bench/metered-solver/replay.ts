import type { Pool } from "../../src/data/pools.js";
import { promptFor } from "../../src/solver/prompt.js";
import type { Model, Visit } from "./model.js";

/** The rest of a solution that starts with `prefill`, from a problem's recorded ones. */
type Choose = (solutions: Pool["candidates"], prefill: string, visit: Visit) => string | undefined;

/** Continues a prefix as the solutions that start with it do, each in its turn, and any other with nothing. */
const asRecorded: Choose = (solutions, prefill, visit) => {
  const fitting = solutions.filter(({ text }) => text.startsWith(prefill));
  return fitting[visit(prefill) % fitting.length]?.text.slice(prefill.length);
};

/**
 * Goes on from the same depth of any solution. Few recorded prefixes branch, so `asRecorded` gives siblings the same
 * step, and a PRM little to do. Here they differ, as a real solver's do, but the solutions make no sense.
 */
export const spliced: Choose = (solutions, prefill, visit) => {
  const depth = prefill.split("\n\n").length - 1;
  const rests = solutions.map(({ text }) => text.split("\n\n").slice(depth).join("\n\n")).filter(Boolean);
  return rests[visit(String(depth)) % rests.length];
};

/** A pool does not record its tokens. On recorded maths solutions, these come to within 1% of SmolLM2's count. */
export function tokensOf(text: string): string[] {
  return text.match(/\n\n| ?\p{L}{1,8}| ?[^\s\p{L}\p{N}]{1,2}|./gsu) ?? [];
}

export function replayOf(pools: readonly Pool[], choose = asRecorded): Model {
  const recorded = new Map(pools.map(({ problem, candidates }) => [promptFor(problem), candidates]));
  return {
    write({ prompt, prefill }, visit) {
      const rest = choose(recorded.get(prompt) ?? [], prefill, visit);
      return rest === undefined ? [] : [...tokensOf(rest), ""];
    },
  };
}
