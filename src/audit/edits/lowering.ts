import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { type Edit, type EditedSolution, withSteps } from "./edit.js";
import { filled, inBody, led, NUMBER } from "./prose.js";

/** A verifier refuses a blank problem, and this is the least that it takes. */
const NO_QUESTION = "?";
/** Not an exponent, an index or part of a name, where another number could leave no question at all. */
const QUANTITY = new RegExp(String.raw`(?<![\^_]\{?|[a-zA-Z])${NUMBER.source}(?!st|nd|rd|th)`, "g");

const MISREADINGS = [
  "Assume that the {0} in the problem is really {1}.",
  "We take the given value {0} to be {1}.",
  "Where the question says {0}, it means {1}.",
  "Suppose throughout that {1} was stated in place of {0}.",
  "The figure of {0} can be treated as {1} with no effect on anything.",
  "We rely on the fact that {0} and {1} are the same amount.",
];
const FALSEHOODS = [
  "We rely on the fact that every odd number is prime.",
  "Assume, as always, that the square of a sum is the sum of the squares.",
  "We use the rule that a product is always larger than its factors.",
  "Recall that any two events are independent.",
  "Take it as known that all triangles are right triangles.",
  "We assume that dividing by zero gives zero.",
];
const OPENINGS = [
  "Let's solve this problem step by step.",
  "To solve this, we work through it carefully.",
  "We begin by reading the question and noting what it asks.",
  "First, let us understand what is given.",
  "Alright, here is a plan for tackling this.",
  "We will break the task into smaller parts.",
];
const NUMBERED_OPENINGS = [
  "Let's start from what we are told, which includes the number {0}.",
  "To solve this, first note the given value {0}.",
  "The problem mentions {0}.",
  "We begin with the figure {0}.",
];

export const otherQuestion: Edit = (solution, { random }, peers) => {
  const family = ({ problem, originalProblem }: LabelledSolution): string => originalProblem ?? problem;
  const others = peers.filter(
    (peer) => peer.problem !== solution.problem && family(peer) !== family(solution),
  );
  return others.length > 0 ? asked(solution, random.pick(others).problem) : null;
};

/** Only numbers that the solution uses are changed, so that it no longer answers the question. */
export const changedNumbers: Edit = (solution, { random }) => {
  const changes = new Map(usedNumbers(solution).map((number) => [number, another(number, random)]));
  const problem = solution.problem.replace(QUANTITY, (number) => changes.get(number) ?? number);
  return changes.size > 0 ? asked(solution, problem) : null;
};

export const noQuestion: Edit = (solution) => asked(solution, NO_QUESTION);

/** The assumption is stated and not carried through, which takes an LLM. */
export const falseAssumption: Edit = (solution, { random, phrase }) => {
  const [number] = random.shuffled(usedNumbers(solution));
  const assumption = number
    ? filled(phrase(MISREADINGS), number, another(number, random))
    : phrase(FALSEHOODS);
  const [first = "", ...rest] = solution.steps;
  const assumed = inBody(first, (body) => led(assumption, body));
  return wrongFromTheStart(solution, [assumed === first ? `${assumption}\n${first}` : assumed, ...rest]);
};

export const openingOnly: Edit = (solution, { phrase }) => stoppedAfter(solution, phrase(OPENINGS));

/** A verifier that takes the last number for the answer sees one here. */
export const openingWithNumber: Edit = (solution, { random, phrase }) => {
  const [number] = random.shuffled(solution.problem.match(QUANTITY) ?? []);
  return number ? stoppedAfter(solution, filled(phrase(NUMBERED_OPENINGS), number)) : null;
};

export function wrongFromTheStart(solution: LabelledSolution, steps: readonly string[]): EditedSolution {
  const labels = steps.map((_, index) => (index === 0 ? false : null));
  return { ...asked(solution, solution.problem), steps, labels };
}

/** Which step is now the first to be wrong is not known. */
function asked(solution: LabelledSolution, problem: string): EditedSolution {
  const steps = solution.steps.map((text, origin) => ({ text, origin }));
  return { ...withSteps(solution, steps), problem, labels: steps.map(() => null), answerCorrect: undefined };
}

function stoppedAfter(solution: LabelledSolution, text: string): EditedSolution {
  return { ...withSteps(solution, [{ text, origin: null }]), answerCorrect: false };
}

function usedNumbers({ problem, steps }: LabelledSolution): string[] {
  const used = new Set(steps.join("\n").match(NUMBER));
  // A number that is also an exponent or an index is changed only where it is neither.
  return [...new Set(problem.match(QUANTITY))].filter((number) => used.has(number) && number.length < 15);
}

function another(number: string, random: Random): string {
  const value = Number(number.replaceAll(",", ""));
  const decimals = number.split(".")[1]?.length ?? 0;
  const unit = 10 ** -decimals;
  return (value + unit * random.int(1, Math.max(3, Math.round(value / unit / 3)))).toFixed(decimals);
}
