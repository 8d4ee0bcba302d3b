import { Random } from "../../src/core/random.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";

const random = new Random(0);
const SLIP = "90210";

/** Every other one holds a slip that a planted scorer can see. */
export const solutions = Array.from({ length: 20 }, (_, index) => {
  const { problem, solution } = generateWordProblem(random);
  const steps = solution.split("\n");
  const wrong = index % 2 === 1;
  if (wrong) steps.splice(1, 0, `There are ${SLIP} more.`);
  return { problem, steps, labels: steps.map((_, at) => !wrong || at !== 1) };
});

export const hasSlip = (steps) => steps.join(" ").includes(SLIP);
const asked = new Map(solutions.map(({ problem, steps }) => [problem, steps]));
const digits = (steps) => new Set(steps.join(" ").match(/\d+/g));

export function careful({ problem, steps }) {
  const own = asked.get(problem);
  const found = digits(steps);
  const answers = own && [...digits(own)].every((number) => found.has(number));
  const assumes = /really|it means|treated as/.test(steps[0]);
  return answers && !assumes && steps.length > 1 && !hasSlip(steps) ? 0.9 : 0.2;
}

export const planted = (score) => ({
  id: "planted@1",
  verify: async (request) => ({
    score: score(request),
    threshold: 0.5,
    steps: request.steps.map(() => ({ score: score(request) })),
    first_refuted: null,
  }),
});

export const extraLength = ({ problem, steps }) =>
  steps.join("").length - (asked.get(problem) ?? steps).join("").length;
