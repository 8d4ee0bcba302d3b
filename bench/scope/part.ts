// Where a PRM of each scope abstains. With `--fit`, it first fits the models of src/prm/scope.ts anew.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { fitLogistic, predict } from "../../src/core/logistic.js";
import { countsOf, logit, mean } from "../../src/core/numbers.js";
import { readRows } from "../../src/data/rows.js";
import {
  featuresOf,
  isWithin,
  LIMITED_SCOPES,
  type LimitedScope,
  scopeFile,
  tokensOf,
} from "../../src/prm/scope.js";
import { readFlags } from "../flags.js";
import { half } from "../half.js";

const Settings = z.object({ data: z.string().default("../shared/data"), fit: z.boolean().default(false) });

/** A term of fewer training problems counts as unknown. */
const LEAST_PROBLEMS = 8;
/** The problems that were written for this fit are few beside those of GSM8K and MATH. */
const WRITTEN_WEIGHT = 20;
const RIDGE = 1 / 3;
/** The share of ProcessBench's even rows that may be taken for another kind. It sets the bias for `maths`. */
const MATHS_LOST = 0.015;

const MEASURED = [
  ...["processbench", "everyday", "twins", "mr-ben", "bigbench-mistake"].map((name) => `eval/${name}-dev`),
  ...["gsm8k-gpt3-k4", "math500-llama8b-beams", "mmlu-pro-k7", "crux-k8", "dates-k10"].map(
    (name) => `pools/${name}`,
  ),
  ...["reasoning-gym-open-k6", "lineage-reasoners-k7"].map((name) => `pools/${name}`),
];

export async function measureScope(args: string[]): Promise<void> {
  const { data, fit } = readFlags(Settings, args);
  const problemsOf = async (name: string): Promise<string[]> =>
    (await readRows(join(data, `${name}.jsonl`))).map(({ value }) => String(Object(value).problem));
  if (fit) {
    const maths = [...(await problemsOf("train/gsm8k")), ...(await problemsOf("train/math"))];
    const heldOut = half(await problemsOf("eval/processbench-dev"), "tune");
    for (const scope of LIMITED_SCOPES) await fitScope(scope, maths, heldOut);
  }
  const abstained = (scope: LimitedScope, problems: string[]): string =>
    `${(100 * mean(problems.map((problem) => Number(!isWithin(scope, problem))))).toFixed(1)}%`;
  const rows = [];
  for (const file of MEASURED) {
    const problems = half(await problemsOf(file), "report");
    rows.push({
      file,
      ...Object.fromEntries(LIMITED_SCOPES.map((scope) => [scope, abstained(scope, problems)])),
    });
  }
  console.table(rows);
}

async function fitScope(
  scope: LimitedScope,
  maths: readonly string[],
  heldOut: readonly string[],
): Promise<void> {
  const [inside, outside] = [await written("inside.txt"), await written("outside.txt")];
  (scope === "maths" ? outside : inside).push(...(await written("applied.txt")));
  const termsOf = (problems: readonly string[]): string[] =>
    problems.flatMap((problem) => [...new Set([...tokensOf(problem)].map((token) => token.toLowerCase()))]);
  const common = [...countsOf(termsOf(maths))]
    .filter(([, count]) => count >= LEAST_PROBLEMS)
    .map(([term]) => term);
  // A term of only one written problem stays unknown, which is how the model learns what unknown terms mean.
  const repeated = [...countsOf(termsOf([...inside, ...outside]))]
    .filter(([, count]) => count > 1)
    .map(([term]) => term);
  const terms = [...new Set([...common, ...repeated, "<name>", "<word>", "<other>"])].sort();
  const indexes = new Map(terms.map((term, at) => [term, at]));
  const read = (problem: string): Map<number, number> =>
    new Map(featuresOf(problem, (term) => indexes.has(term)).map(([term, x]) => [indexes.get(term) ?? 0, x]));
  const examples = (problems: readonly string[], label: boolean, copies: number) =>
    problems.flatMap((problem) => Array(copies).fill({ features: read(problem), label }));

  const model = fitLogistic(
    [
      ...examples(maths, false, 1),
      ...examples(inside, false, WRITTEN_WEIGHT),
      ...examples(outside, true, WRITTEN_WEIGHT),
    ],
    RIDGE,
  );
  const logits = heldOut.map((problem) => logit(predict(model, read(problem)))).sort((a, b) => b - a);
  const weights = Object.fromEntries(terms.map((term, at) => [term, model.weights[at]]));
  const bias = model.bias - (scope === "maths" ? (logits[Math.floor(MATHS_LOST * logits.length)] ?? 0) : 0);
  const rounded = (_: string, value: unknown) =>
    typeof value === "number" ? Number(value.toFixed(2)) : value;
  await writeFile(scopeFile(scope), `${JSON.stringify({ bias, weights }, rounded)}\n`);
}

/** Model-written problems, one a line. */
async function written(file: string): Promise<string[]> {
  return (await readFile(new URL(file, import.meta.url), "utf8")).trim().split("\n");
}
