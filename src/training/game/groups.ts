import type { Encoder } from "../../prm/encoder.js";
import { EVIDENCE_NAMES } from "../../prm/features/names.js";
import type { StepGroup } from "../../python/game-verbs.js";
import type { Segment } from "../../python/network-verbs.js";
import type { Example } from "./example.js";

/** Neighbours that share a problem go together, so that the network reads their common steps once. */
export function byProblem<T extends Example>(examples: readonly T[]): T[][] {
  const runs: T[][] = [];
  for (const example of examples) {
    const run = runs.at(-1);
    if (run?.[0]?.problem === example.problem) run.push(example);
    else runs.push([example]);
  }
  return runs;
}

/** With an encoder, the examples must share their problem. */
export function groupOf(examples: readonly Example[], encoder?: Encoder): StepGroup {
  const steps = examples.map(({ evidence }) => ({
    evidence: EVIDENCE_NAMES.map((name) => evidence[name] ?? 0),
    calculations: evidence.calculations ?? [],
  }));
  if (!encoder) return { steps };

  const tree: Segment[] = [{ ids: encoder.problem(examples[0]?.problem ?? ""), parent: -1, label: null }];
  const placed = new Map<string, number>();
  const place = (parent: number, text: string, depth: number): number => {
    const key = `${parent} ${text}`;
    const index = placed.get(key) ?? tree.push({ ids: encoder.step(text, depth), parent, label: null }) - 1;
    placed.set(key, index);
    return index;
  };
  return { steps, tree, places: examples.map((example) => example.steps.reduce(place, 0)) };
}
