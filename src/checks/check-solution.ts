import type { Check } from "../core/verify-schema.js";
import { Follower } from "./algebra/follower.js";
import { checkArithmetic } from "./arithmetic.js";
import { checkClaims } from "./claims/check-claims.js";
import { conventionsAfter, conventionsOfProblem } from "./conventions.js";
import type { Setting } from "./operand.js";
import { readChains } from "./reading/chains.js";
import type { Chain, Side } from "./reading/side.js";
import { checkVectors } from "./vectors.js";

// All are spent in order, so that a step's checks never depend on a later step.
const charactersPerSolution = 100_000;
const arithmeticPerSolution = 30_000;
const algebraPerSolution = 150_000;

/** The exact checks of each step. They depend only on the conversation and on the text up to that step. */
export function checkSolution(
  problem: string,
  steps: readonly string[],
  context: readonly string[] = [],
): Check[][] {
  let unread = charactersPerSolution - problem.length;
  if (unread < 0) return steps.map(() => []);

  const budget = { remaining: arithmeticPerSolution };
  const givens = readChains(problem);
  let conventions = conventionsOfProblem([...context, problem].join("\n\n"));
  // A problem that itself states false arithmetic is a puzzle with its own rules, or quotes a mistake.
  if (
    arithmeticOf(givens, { text: problem, conventions, budget }).some(({ status }) => status === "refuted")
  ) {
    conventions = { ...conventions, nonstandard: true, ownOperators: true };
  }

  const follower = new Follower();
  const algebraBudget = { remaining: algebraPerSolution };
  follower.readProblem(givens, { text: problem, conventions, budget: algebraBudget });
  const claims = checkClaims(problem, steps);

  let carried: Side | null = null;
  return steps.map((text, index) => {
    unread -= text.length;
    if (unread < 0 || budget.remaining <= 0) return [];
    const chains = readChains(text, carried);
    conventions = conventionsAfter(conventions, text);
    carried = closingSide(text, chains);
    return withoutRepeats([
      ...arithmeticOf(chains, { text, conventions, budget }),
      ...follower.readStep(chains, { text, conventions, budget: algebraBudget }),
      ...(claims[index] ?? []),
    ]);
  });
}

function arithmeticOf(chains: readonly Chain[], setting: Setting): Check[] {
  return chains.flatMap((chain) => [...checkArithmetic(chain, setting), ...checkVectors(chain, setting)]);
}

/** A calculator note repeats the sentence around it, and two checks can reach one claim. */
function withoutRepeats(checks: readonly Check[]): Check[] {
  const byClaim = new Map<string, Check>();
  for (const check of checks) {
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
