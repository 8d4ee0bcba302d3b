// Problems that a 135M model can learn to attempt in minutes: a level that changes three times. They share
// no template with src/training, whose stories are about what a named person owns, buys or gives away.
import { Random } from "../../src/core/random.js";

export interface WorkedProblem {
  readonly problem: string;
  readonly solution: string;
  readonly answer: string;
}

type Operator = "+" | "-" | "*";

/** `#` stands for a number. */
interface Scene extends Record<Operator, readonly string[]> {
  readonly start: readonly string[];
  /** It has a number that the answer does not need. */
  readonly aside: readonly string[];
  readonly question: readonly string[];
  readonly unit: string;
}

const SCENES: readonly Scene[] = [
  {
    start: ["A balloon floats at # metres.", "A drone hovers # metres above a field."],
    "+": ["It climbs # metres.", "A gust lifts it by # metres.", "It gains # metres."],
    "-": ["It sinks # metres.", "It drops by # metres.", "It loses # metres of height."],
    "*": ["It rises to # times that height.", "Its height is multiplied by #."],
    aside: ["A mast nearby is # metres tall.", "The flight lasts # minutes."],
    question: ["How high is it at the end?", "What is its final height?"],
    unit: "metres",
  },
  {
    start: ["A quiz team is on # points.", "At half time a team's score is #."],
    "+": ["A right answer earns # points.", "The judges award # points.", "A bonus adds # points."],
    "-": ["A penalty costs # points.", "The judges deduct # points.", "A blunder wipes out # points."],
    "*": ["A joker multiplies the score by #.", "The score becomes # times as large."],
    aside: ["The rival team is on # points.", "The hall has # seats."],
    question: ["What is the team's final score?", "On how many points does the team finish?"],
    unit: "points",
  },
  {
    start: ["A cistern contains # litres.", "A gauge shows # litres in a tank."],
    "+": ["Rain brings in # litres.", "A hose pours in # litres.", "It is topped up with # litres."],
    "-": ["A leak drains # litres.", "A pump takes out # litres.", "# litres evaporate."],
    "*": ["A flood leaves # times as much in it.", "Its contents grow to # times their volume."],
    aside: ["It was built # years ago.", "A barrel next to it holds # litres."],
    question: ["How many litres are in it afterwards?", "How much does it hold in the end?"],
    unit: "litres",
  },
  {
    start: ["A ferry sets off with # people aboard.", "A night train departs with # people on it."],
    "+": ["Next, # people board.", "It picks up # people.", "A party of # joins them."],
    "-": ["Next, # people get off.", "It sets down # people.", "A party of # leaves."],
    "*": ["At the capital the number aboard grows to # times what it was."],
    aside: ["The route is # kilometres long.", "Another # people wave from the shore."],
    question: ["How many people are aboard on arrival?", "How many people reach the last stop?"],
    unit: "people",
  },
];

/**
 * With any numbers, as in training, one sample in twenty is right. The other parts keep to whole tens, which
 * brings that to about a third on the `tune` part.
 */
const TESTED_MULTIPLE = 10;

/** Each part has its own seed and no problem of an earlier part. */
const PARTS = { train: 4_000, tune: 200, report: 1_000 } as const;

export function problemsOf(wanted: keyof typeof PARTS): WorkedProblem[] {
  const seen = new Set<string>();
  const parts = Object.entries(PARTS).map(([part, count], seed) => {
    const random = new Random(seed);
    const problems: WorkedProblem[] = [];
    while (problems.length < count) {
      const worked = generate(random, part === "train" ? 1 : TESTED_MULTIPLE);
      if (!seen.has(worked.problem)) problems.push(worked);
      seen.add(worked.problem);
    }
    return [part, problems] as const;
  });
  return Object.fromEntries(parts)[wanted] ?? [];
}

function generate(random: Random, multiple: number): WorkedProblem {
  const scene = random.pick(SCENES);
  const say = (wordings: readonly string[], number: number): string =>
    random.pick(wordings).replace("#", String(number));
  let level = multipleIn(21, 99, multiple, random);
  const sentences = [say(scene.start, level)];
  const steps: string[] = [];
  for (const operator of operatorsOf(random)) {
    const operand = operandFor(operator, level, multiple, random);
    const next = { "+": level + operand, "-": level - operand, "*": level * operand }[operator];
    sentences.push(say(scene[operator], operand));
    steps.push(`${level} ${operator} ${operand} = ${next} ${scene.unit}.`);
    level = next;
  }
  if (random.chance(0.5))
    sentences.splice(random.int(1, sentences.length), 0, say(scene.aside, random.int(11, 99)));
  return {
    problem: [...sentences, random.pick(scene.question)].join(" "),
    solution: [...steps, `\\boxed{${level}}`].join("\n\n"),
    answer: String(level),
  };
}

/** A sum, a difference and one more change, in any order. One subtraction keeps the level above zero. */
function operatorsOf(random: Random): Operator[] {
  return random.shuffled<Operator>(["+", "-", random.pick<Operator>(["+", "*"])]);
}

function operandFor(operator: Operator, level: number, multiple: number, random: Random): number {
  if (operator === "*") return random.int(2, 4);
  return multipleIn(3, operator === "-" ? Math.min(level - 2, 59) : 59, multiple, random);
}

function multipleIn(low: number, high: number, multiple: number, random: Random): number {
  return multiple * random.int(Math.ceil(low / multiple), Math.floor(high / multiple));
}
