import { applyEdit, HARMLESS } from "../../audit/edits/table.js";
import { sum } from "../../core/numbers.js";
import type { Random } from "../../core/random.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { Discriminator } from "./discriminator.js";
import type { Example } from "./example.js";

const TRIED = 3;

/**
 * Audits the PRM on one solution, and returns what it found: the harmless edit that moved the steps' scores most,
 * as each step followed by its edited self.
 */
export async function worstRestyling(
  reference: ReferenceSolution,
  prm: Discriminator,
  random: Random,
  signal: AbortSignal,
): Promise<Example[]> {
  const solution = { ...reference, labels: reference.steps.map(() => true) };
  const originals = prm.examplesOf(solution);
  let worst = { moved: -1, pairs: [] as Example[] };
  for (const edit of random.shuffled(HARMLESS).slice(0, TRIED)) {
    // With phrases that the audit never uses, so that it still measures more than memory.
    const variant = applyEdit(edit, solution, { wording: "training", random, peers: [] });
    const pairs = (variant ? prm.examplesOf(variant) : []).flatMap((restyled) => {
      const original = originals.find(({ at }) => at === variant?.origins[restyled.at]);
      return original ? [original, restyled] : [];
    });
    const logits = await prm.logits(pairs, signal);
    const moved = sum(logits.map((logit, at) => (at % 2 ? (logit - (logits[at - 1] ?? 0)) ** 2 : 0)));
    if (moved > worst.moved) worst = { moved, pairs };
  }
  return worst.pairs;
}
