import type { Random } from "../../../core/random.js";
import { ATOMS, type Formula, join, negate, show } from "./formula.js";

export const VERDICTS = ["proved", "disproved", "unknown"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A cited formula is a fact, or the conclusion of an earlier inference. */
export interface Inference {
  readonly cited: readonly Formula[];
  readonly conclusion: Formula;
}

export interface LogicProblem {
  /** The facts, the hypothesis, and the format that a proof must have. */
  readonly problem: string;
  readonly answer: Verdict;
  readonly facts: readonly Formula[];
  readonly hypothesis: Formula;
  /** Inferences that lead to the hypothesis or its negation. Where the answer is unknown, one is a fallacy. */
  readonly path: readonly Inference[];
  /** How many of them come before that fallacy. */
  readonly soundSteps: number;
  /** Fallacies that the facts invite, off the path. */
  readonly distractors: readonly Inference[];
}

interface Link {
  readonly facts: readonly Formula[];
  readonly inferences: readonly Inference[];
}
/** Facts that lead, or seem to lead, from one literal to a new one. */
type Rule = (from: Formula, to: Formula, fresh: () => Formula) => Link;

const infer = (conclusion: Formula, ...cited: Formula[]): Inference => ({ cited, conclusion });
const oneStep =
  (factOf: (from: Formula, to: Formula) => Formula): Rule =>
  (from, to) => {
    const fact = factOf(from, to);
    return { facts: [fact], inferences: [infer(to, fact, from)] };
  };

const RULES: Record<string, Rule> = {
  modusPonens: oneStep((from, to) => join(from, "=>", to)),
  modusTollens: oneStep((from, to) => join(negate(to), "=>", negate(from))),
  disjunctiveSyllogism: oneStep((from, to) => join(negate(from), "or", to)),
  notBoth: oneStep((from, to) => negate(join(from, "and", negate(to)))),
  simplification(from, to, fresh) {
    const both = join(fresh(), "and", to);
    const fact = join(from, "=>", both);
    return { facts: [fact], inferences: [infer(both, fact, from), infer(to, both)] };
  },
  conjunction(from, to, fresh) {
    const other = fresh();
    const both = join(from, "and", other);
    const fact = join(both, "=>", to);
    return { facts: [fact, other], inferences: [infer(both, from, other), infer(to, fact, both)] };
  },
  hypotheticalSyllogism(from, to, fresh) {
    const middle = fresh();
    const [facts, whole] = [[join(from, "=>", middle), join(middle, "=>", to)], join(from, "=>", to)];
    return { facts, inferences: [infer(whole, ...facts), infer(to, whole, from)] };
  },
};

/** Each fact here is made true by `from` alone, or by an atom that nothing else names, and so leaves `to` open. */
const FALLACIES: Record<string, Rule> = {
  affirmingTheConsequent: oneStep((from, to) => join(to, "=>", from)),
  denyingTheAntecedent: oneStep((from, to) => join(negate(from), "=>", negate(to))),
  affirmingADisjunct: oneStep((from, to) => join(from, "or", negate(to))),
  halfACondition: (from, to, fresh) =>
    oneStep(() => join(join(from, "and", fresh()), "=>", to))(from, to, fresh),
  pickingADisjunct: (from, to, fresh) =>
    oneStep(() => join(from, "=>", join(to, "or", fresh())))(from, to, fresh),
};

const FORMAT =
  'Write one step a line, citing the facts and earlier steps that it uses, as in "Step 2: From fact 3 and step 1, ' +
  'we get A ∨ ¬B." End with "The answer is proved.", "The answer is disproved." or "The answer is unknown."';

/** A chain of inferences from one given literal, among facts that lead nowhere. The three answers are equally likely. */
export function generateLogicProblem(random: Random): LogicProblem {
  const names = random.shuffled(ATOMS);
  const fresh = (): Formula => {
    const atom: Formula = { kind: "atom", name: names.pop() ?? "" };
    return random.chance(0.35) ? negate(atom) : atom;
  };
  const answer = random.pick(VERDICTS);
  const length = random.int(2, 4);
  const gap = answer === "unknown" ? random.int(1, length - 1) : length;

  let last = fresh();
  const [sound, links]: [Formula[], Link[]] = [[], []];
  for (let at = 0; at < length; at++) {
    const next = fresh();
    if (at <= gap) sound.push(last);
    links.push(random.pick(Object.values(at === gap ? FALLACIES : RULES))(last, next, fresh));
    last = next;
  }
  const asides = Array.from({ length: random.int(1, 2) }, () =>
    random.pick(Object.values(FALLACIES))(random.pick(sound), fresh(), fresh),
  );

  const facts = random.shuffled([
    ...sound.slice(0, 1),
    ...[...links, ...asides].flatMap((link) => link.facts),
  ]);
  const isDenied = answer === "disproved" || (answer === "unknown" && random.chance(0.5));
  const hypothesis = isDenied ? negate(last) : last;
  const problem = [
    ...facts.map((fact, at) => `Fact ${at + 1}: ${show(fact)}`),
    `Hypothesis: ${show(hypothesis)}`,
    `Do the facts prove the hypothesis, disprove it, or leave it unknown? ${FORMAT}`,
  ].join("\n");
  const [path, soundSteps] = [inferencesOf(links), inferencesOf(links.slice(0, gap)).length];
  return { problem, answer, facts, hypothesis, path, soundSteps, distractors: inferencesOf(asides) };
}

function inferencesOf(links: readonly Link[]): Inference[] {
  return links.flatMap(({ inferences }) => inferences);
}
