import { limits } from "../core/limits.js";
import type { Check } from "../core/verify-schema.js";
import { Follower } from "./algebra/follower.js";
import { checkPhrases } from "./claims/phrases.js";
import type { Finding, Setting } from "./finding.js";
import { notationAfter, notationOfPrompt } from "./proof/notation.js";
import { isProof } from "./proof/proof.js";
import { readChains } from "./reading/chains.js";
import type { Chain, Side } from "./reading/side.js";
import { rules } from "./rules.js";

// All are spent in order, so that a step's checks never depend on a later step.
const charactersPerSolution = 2 * limits.textLength;
/** Reading one text takes more than linear time. */
const charactersPerText = 100_000;
const operationsPerSolution = { arithmetic: 30_000, algebra: 150_000, phrases: 20_000 };

/**
 * The exact checks of each step. They depend only on the conversation and on the text up to that step's end.
 * `context` holds the turns before `problem`, the system prompt included.
 */
export function checkSolution(
  problem: string,
  steps: readonly string[],
  context: readonly string[] = [],
): Check[][] {
  const turns = [...context, problem];
  let unread = turns.reduce((left, turn) => left - costOf(turn), charactersPerSolution);
  if (unread < 0) return steps.map(() => []);

  const arithmetic = { remaining: operationsPerSolution.arithmetic };
  const algebra = { remaining: operationsPerSolution.algebra };
  const phrases = { remaining: operationsPerSolution.phrases };
  const findIn = (chains: readonly Chain[], passage: Omit<Setting, "budget">): Finding[] => [
    ...chains.flatMap((chain) =>
      rules.chains.flatMap((rule) => rule(chain, { ...passage, budget: arithmetic })),
    ),
    ...checkPhrases(rules.phrases, { ...passage, budget: phrases }),
    ...rules.steps.flatMap((rule) => rule({ ...passage, budget: phrases })),
  ];

  const follower = new Follower(rules.statements);
  let notation = notationOfPrompt(turns);
  for (const [index, text] of turns.entries()) {
    const [chains, passage] = [
      readChains(text),
      { text, previous: "", notation: { ...notation, targets: [] } },
    ];
    follower.readTurn(chains, { ...passage, budget: algebra }, index === context.length);
    // A prompt that itself makes a false claim is a puzzle with its own rules, or quotes a mistake.
    if (findIn(chains, passage).some(({ status }) => status === "refuted"))
      notation = { ...notation, isRedefined: true };
  }

  let carried: Side | null = null;
  return steps.map((text, index) => {
    unread -= costOf(text);
    if (unread < 0 || arithmetic.remaining <= 0) return [];
    const chains = readChains(text, carried);
    carried = closingSide(text, chains);
    notation = notationAfter(notation, text);
    const passage = { text, previous: steps[index - 1] ?? "", notation };
    const findings = [
      ...findIn(chains, passage),
      ...follower.readStep(chains, { ...passage, budget: algebra }),
    ];
    return checksOf(findings.filter((finding) => finding.status === "verified" || isProof(finding, passage)));
  });
}

function costOf(text: string): number {
  return text.length > charactersPerText ? Number.POSITIVE_INFINITY : text.length;
}

/** Each claim once: a calculator note repeats the sentence around it, and two rules can reach one claim. */
function checksOf(findings: readonly Finding[]): Check[] {
  const byClaim = new Map<string, Check>();
  for (const { start, end, isInference, isNearMiss, ...check } of findings) {
    const key = check.claim.replace(/[\s$,]/g, "");
    if (!byClaim.has(key)) byClaim.set(key, check);
  }
  return [...byClaim.values()];
}

/** The side that a step ends on, from which the next step may continue with `=`. */
function closingSide(text: string, chains: readonly Chain[]): Side | null {
  const side = chains.at(-1)?.at(-1)?.right;
  const ending = text.slice(-20 - (side?.text.length ?? 0)).replace(/(?:\s|\$|\\[\])])+$/, "");
  return side && ending.endsWith(side.text) ? side : null;
}
