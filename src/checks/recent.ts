import { LRUCache } from "lru-cache";
import type { Check } from "../core/verify-schema.js";
import { checkSolution } from "./check-solution.js";

/** In characters: a few hundred ordinary solutions. */
const ROOM = 2 ** 20;

const recent = new LRUCache<string, Check[][]>({ maxSize: ROOM, sizeCalculation: (_, key) => key.length });

/** As `checkSolution`. A search checks a sample as it arrives, and soon after may score it, which needs the same checks. */
export const checkOrRecall: typeof checkSolution = (...solution) => {
  const key = JSON.stringify(solution);
  const checks = recent.get(key) ?? checkSolution(...solution);
  recent.set(key, checks);
  return checks;
};
