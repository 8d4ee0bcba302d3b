import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { logit } from "../../core/numbers.js";
import { type EvidenceHead, withEvidence } from "../../prm/evidence-head.js";
import type { Scorer } from "../../prm/scorer.js";
import type { Example } from "./example.js";

/** Enough for the runtime to read the steps that examples share in one pass. */
const AT_ONCE = 64;
/** A reader's hidden states take 100 kB a step. */
export const READINGS_BYTES = 256 * 2 ** 20;
const ENTRY_BYTES = 1_000;

/** All of a step's logit that the game does not train in the head: its bias, and what it made of its scorer. */
export interface Network {
  /** Where it runs. Nothing, for a PRM that is a head alone. */
  readonly device?: string;
  logits(examples: readonly Example[], signal: AbortSignal): Promise<number[]>;
  /** The same, as they were before the game. */
  reference(examples: readonly Example[], signal: AbortSignal): Promise<number[]>;
  /** Only a reader has these. */
  hidden?(examples: readonly Example[], signal: AbortSignal): Promise<(Float32Array | undefined)[]>;
  /** One step down a loss that has these slopes at the examples' logits. A frozen network has none. */
  learn?(examples: readonly Example[], slopes: readonly number[], signal: AbortSignal): Promise<void>;
  /** A frozen network has none either: its files are copied. */
  writeGraph?(folder: string, signal: AbortSignal): Promise<void>;
  close?(): Promise<void>;
}

interface Reading {
  readonly logit: number;
  readonly hidden?: Float32Array;
}

/** A scorer as it serves under `head`, or even odds with none. It remembers what it has read lately. */
export function frozenNetwork(scorer: Scorer | undefined, head: EvidenceHead, withSignals: boolean): Network {
  const untrained = { ...head, weights: {}, suspicion: undefined };
  const known = new LRUCache<Example["steps"], Reading>({
    maxSize: READINGS_BYTES,
    sizeCalculation: ({ hidden }) => ENTRY_BYTES + (hidden?.byteLength ?? 0),
  });
  const read = async ({ problem, steps }: Example, signal: AbortSignal): Promise<Reading> => {
    if (!scorer) return { logit: head.bias };
    const { scores, signals } = await scorer.score({ problem, steps, withSignals }, signal);
    const own = signals?.at(-1);
    // A copy, as the states may be a view of a buffer that holds every step's.
    const reading = {
      logit: logit(withEvidence(untrained, scores.at(-1) as number, {}, own)),
      hidden: own?.hidden.slice(),
    };
    known.set(steps, reading);
    return reading;
  };
  const readAll = (examples: readonly Example[], signal: AbortSignal): Promise<Reading[]> =>
    pLimit(AT_ONCE).map(examples, (example) => known.get(example.steps) ?? read(example, signal));
  const logits: Network["logits"] = async (examples, signal) =>
    (await readAll(examples, signal)).map((each) => each.logit);
  return {
    logits,
    reference: logits,
    ...(withSignals && {
      hidden: async (examples, signal) => (await readAll(examples, signal)).map((each) => each.hidden),
    }),
    close: async () => scorer?.close?.(),
  };
}
