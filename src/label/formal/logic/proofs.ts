import type { Random } from "../../../core/random.js";
import { type Formula, negate, show } from "./formula.js";
import { type Inference, type LogicProblem, VERDICTS, type Verdict } from "./problems.js";

interface Proof {
  readonly inferences: readonly (Inference & { readonly stated?: Formula })[];
  readonly answer: Verdict;
}
type Flaw = (proof: Proof, problem: LogicProblem, random: Random) => Proof;

const FLAWS: Record<string, Flaw> = {
  fallacy(proof, { distractors, facts }, random) {
    const distractor = random.pick(distractors);
    const needed = distractor.cited.filter((formula) => !facts.includes(formula));
    const ready = proof.inferences.findLastIndex(({ conclusion }) => needed.includes(conclusion)) + 1;
    return { ...proof, inferences: proof.inferences.toSpliced(ready, 0, distractor) };
  },
  droppedNegation(proof, { hypothesis }, random) {
    const slip = random.pick(proof.inferences);
    const stated = negate(slip.conclusion);
    return {
      inferences: proof.inferences.map((each) => (each === slip ? { ...slip, stated } : each)),
      answer: verdictFrom(stated, hypothesis) ?? proof.answer,
    };
  },
  wrongCitation(proof, { facts }, random) {
    const slip = random.pick(proof.inferences);
    const other = random.pick(facts.filter((fact) => !slip.cited.includes(fact)));
    const cited = slip.cited.with(random.int(0, slip.cited.length - 1), other);
    return {
      ...proof,
      inferences: proof.inferences.map((each) => (each === slip ? { ...slip, cited } : each)),
    };
  },
  wrongVerdict: (proof, _, random) => ({
    ...proof,
    answer: random.pick(VERDICTS.filter((verdict) => verdict !== proof.answer)),
  }),
};

const PHRASINGS: readonly ((cited: string, formula: string) => string)[] = [
  (cited, formula) => `From ${cited}, we get ${formula}.`,
  (cited, formula) => `By ${cited}, ${formula} holds.`,
  (cited, formula) => `Using ${cited}, we conclude ${formula}.`,
  (cited, formula) => `${formula} follows from ${cited}.`,
];

/** The steps of a proof, the last of which gives the answer. Whether a flaw really breaks it is for Z3 to say. */
export function writeProof(problem: LogicProblem, isFlawed: boolean, random: Random): string[] {
  const sound = { inferences: problem.path.slice(0, problem.soundSteps), answer: problem.answer };
  const { inferences, answer }: Proof = isFlawed ? corrupt(sound, problem, random) : sound;
  const cite = (formula: Formula): string =>
    problem.facts.includes(formula)
      ? `fact ${problem.facts.indexOf(formula) + 1}`
      : `step ${inferences.findIndex(({ conclusion }) => conclusion === formula) + 1}`;
  const lines = inferences.map(({ cited, conclusion, stated = conclusion }, at) => {
    const citations = random.shuffled(cited).map(cite).join(" and ");
    return `Step ${at + 1}: ${random.pick(PHRASINGS)(citations, show(stated))}`;
  });
  return [...lines, `The answer is ${answer}.`];
}

function corrupt(proof: Proof, problem: LogicProblem, random: Random): Proof {
  const end = problem.path.at(-1)?.conclusion;
  if (end && problem.answer === "unknown" && random.chance(0.6))
    return { inferences: problem.path, answer: verdictFrom(end, problem.hypothesis) ?? proof.answer };
  return random.pick(Object.values(FLAWS))(proof, problem, random);
}

function verdictFrom(result: Formula, hypothesis: Formula): Verdict | null {
  if (show(result) === show(hypothesis)) return "proved";
  return show(negate(result)) === show(hypothesis) ? "disproved" : null;
}
