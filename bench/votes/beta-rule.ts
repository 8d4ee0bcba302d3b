import { sum } from "../../src/core/numbers.js";
import type { Graded } from "../../src/eval/vote.js";

/** How many samples adaptive consistency takes: until the top answer is likelier than the next with this certainty. */
export function samplesUntilSure(samples: readonly Graded[], certainty: number): number {
  const counts = new Map<number, number>();
  for (const [index, { group }] of samples.entries()) {
    if (group !== null) counts.set(group, (counts.get(group) ?? 0) + 1);
    const [first = 0, second = 0] = [...counts.values()].sort((a, b) => b - a);
    if (chanceAboveHalf(first, second) >= certainty) return index + 1;
  }
  return samples.length;
}

/** For Beta(first + 1, second + 1). With whole counts, that is a tail of a fair coin's binomial. */
function chanceAboveHalf(first: number, second: number): number {
  const tosses = first + second + 1;
  const terms = [2 ** -tosses];
  for (let heads = 1; heads <= first; heads++)
    terms.push(((terms.at(-1) ?? 0) * (tosses - heads + 1)) / heads);
  return sum(terms);
}
