import { countsOf, sum } from "../core/numbers.js";

/**
 * How much of an independent sample each solution is. One that shares a fraction f of its text with m - 1 others
 * counts 1 / (1 + (m - 1) f), as in a survey's design effect. Only a common start counts, and never the last
 * paragraph, in which independent samples often agree to the letter.
 */
export function independenceOf(solutions: readonly string[]): number[] {
  const ids = new Map<string, number>();
  const ways = solutions.map((solution) => {
    let id = -1;
    return solution
      .trim()
      .split(/\n\s*\n/)
      .map((text, at, all) => {
        const key = at === all.length - 1 ? `${ids.size}` : `${id} ${text}`;
        id = ids.get(key) ?? ids.size;
        ids.set(key, id);
        return { id, length: text.length + 1 };
      });
  });
  const users = countsOf(ways.flat().map(({ id }) => id));
  return ways.map(
    (way) =>
      sum(way.map(({ length }) => length)) / sum(way.map(({ id, length }) => length * (users.get(id) ?? 1))),
  );
}
