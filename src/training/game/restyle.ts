import { auditEdits } from "../../audit/edits.js";
import { sum } from "../../core/numbers.js";
import type { Random } from "../../core/random.js";
import type { Critic } from "./critic.js";
import type { Example } from "./example.js";
import type { Gold } from "./generator.js";

/** With phrases that the audit never uses, so that it still measures more than memory. */
const HARMLESS = auditEdits("training").filter(({ wanted }) => wanted === "same");
const TRIED = 3;

/**
 * Audits the PRM on one solution, and returns what it found: the harmless edit that moved the steps' scores most,
 * as each step followed by its edited self.
 */
export async function worstRestyling(
  gold: Gold,
  critic: Critic,
  random: Random,
  signal: AbortSignal,
): Promise<Example[]> {
  const solution = { ...gold, labels: gold.steps.map(() => true) };
  const originals = critic.examplesOf(solution);
  let worst = { moved: -1, pairs: [] as Example[] };
  for (const edit of random.shuffled(HARMLESS).slice(0, TRIED)) {
    const variant = edit.apply(solution, [], random);
    const pairs = (variant ? critic.examplesOf(variant) : []).flatMap((restyled) => {
      const original = originals.find(({ at }) => at === variant?.origins[restyled.at]);
      return original ? [original, restyled] : [];
    });
    const logits = await critic.logits(pairs, signal);
    const moved = sum(logits.map((logit, at) => (at % 2 ? (logit - (logits[at - 1] ?? 0)) ** 2 : 0)));
    if (moved > worst.moved) worst = { moved, pairs };
  }
  return worst.pairs;
}
