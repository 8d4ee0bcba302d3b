import { wordsIn } from "../reading/english.js";
import type { Chain } from "../reading/side.js";
import { anyOf } from "../word-list.js";

const posing = anyOf(String.raw`
  let if given suppose consider and where such that so then the an? of for in by to be is are has have with all each its we it
  what find solve compute calculate evaluate determine simplify express satisf\w+ defined? following below please step answer
  values? equations? inequality system functions? solutions? numbers? real positive integers? two terms frac sqrt`);

/**
 * Whether a problem only states its equations and asks about them. Any other word or number may change one:
 * "Let f(x) = x + 1. Now make the 1 a 5."
 */
export function isSettled(problem: string, chains: readonly Chain[]): boolean {
  let [prose, cursor] = ["", 0];
  for (const { left, right, position } of chains.flat()) {
    prose += ` ${problem.slice(cursor, left?.start ?? position)}`;
    cursor = Math.max(cursor, right?.end ?? position);
  }
  prose += ` ${problem.slice(cursor)}`;
  return wordsIn(prose).every((word) => posing.test(word)) && !/[a-z]{2} \d+\b(?![a-z(])/i.test(prose);
}
