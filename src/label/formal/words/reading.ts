import { checkSolution } from "../../../checks/check-solution.js";
import { isAsserted } from "../../../checks/proof/stance.js";
import { readChains } from "../../../checks/reading/chains.js";
import type { Chain } from "../../../checks/reading/side.js";
import { extractAnswer } from "../../../math/answers/extract.js";
import { CALCULATOR_NOTE } from "../../../math/answers/prose.js";
import { evaluate } from "../../../math/expression/evaluate.js";
import { type Expression, nodesOf, variablesOf } from "../../../math/expression/tree.js";
import { toReal } from "../../../math/expression/value.js";
import { mentionsIn } from "../../../prm/features/mentions.js";
import type { Quantity } from "../stories/story.js";
import { arithmeticOf, numeral, termOf } from "./terms.js";

/** A number that a step arrives at, with its working. */
export interface Calculation {
  readonly kind: "calculation";
  readonly step: number;
  /** The working as a term. For a number that is only stated, the number. */
  readonly term: string;
  readonly operands: readonly number[];
  readonly result: number;
  /** The formula that says that the working comes to the result. */
  readonly arithmetic: string;
  /** The quantity that its words say it is, where they are those of the story's own solution. */
  readonly named: Quantity | null;
  readonly sentence: string;
}

export type Claim =
  | Calculation
  | { readonly kind: "answer"; readonly step: number; readonly value: number; readonly marked: boolean }
  /** A number in prose. */
  | { readonly kind: "mention"; readonly step: number; readonly value: number };

const LONGEST_STEP = 2_000;
const SENTENCE_END = /\n(?!\s*=)|(?<=[^\d\s][.!?]|[\s$]\d{1,18}[.!?]) +(?=[A-Z])/;

/** What the steps say about numbers, in order. Null if any of it is in doubt. */
export function readClaims(steps: readonly string[], quantities: readonly Quantity[]): Claim[] | null {
  const claims: Claim[] = [];
  for (const [step, text] of steps.entries()) {
    if (text.length > LONGEST_STEP) return null;
    for (const sentence of text.replace(CALCULATOR_NOTE, "").split(SENTENCE_END)) {
      const named = namedBy(sentence, quantities);
      // The story's own words do no arithmetic, so the numbers among them cast no doubt on the calculation.
      const start = named ? readChains(sentence)[0]?.[0]?.left?.start : 0;
      const found = claimsIn(sentence.slice(start), step, named);
      if (!found) return null;
      claims.push(...found);
    }
  }
  // A solution that ends on a bare number offers it as the answer.
  const last = claims.at(-1);
  const isOpen = claims.every(
    ({ kind, step }) => kind !== "answer" && (kind !== "calculation" || step !== last?.step),
  );
  return last?.kind === "mention" && isOpen
    ? claims.with(-1, { ...last, kind: "answer", marked: false })
    : claims;
}

/** Whether arithmetic that is false as written has no innocent reading, as `80 - 25% = 60` has. */
export function isSlip({ sentence }: Calculation): boolean {
  return checkSolution("", [sentence]).some((checks) => checks.some(({ status }) => status === "refuted"));
}

function claimsIn(sentence: string, step: number, named: Quantity | null): Claim[] | null {
  const calculations: Calculation[] = [];
  for (const chain of readChains(sentence)) {
    const sides = numericSides(chain, sentence);
    if (!sides) return null;
    const [first, last] = [sides[0], sides.at(-1)];
    if (!first || !last || !sides.some(isWorking)) continue;
    const [working, stated] = isWorking(first) ? [first, last] : [last, first];
    const [term, arithmetic, result] = [termOf(working), arithmeticOf(sides), numberOf(stated)];
    if (term === null || arithmetic === null || result === null) return null;
    const operands = nodesOf(working).flatMap((node) => (node.kind === "number" ? node.value.valueOf() : []));
    calculations.push({
      kind: "calculation",
      step,
      term,
      operands,
      result,
      arithmetic,
      named: null,
      sentence,
    });
  }

  const mentions = mentionsIn(sentence).filter(({ spelt }) => !spelt);
  const [only, result] = [calculations[0], mentions.at(-1)?.value];
  if (named && only && calculations.length === 1) return [{ ...only, named }];
  if (named && !only && result !== undefined && mentions.every(({ role }) => role === "other"))
    return [
      {
        kind: "calculation",
        step,
        term: numeral(result),
        operands: [],
        result,
        arithmetic: "true",
        named,
        sentence,
      },
    ];

  const answer = extractAnswer([sentence]);
  if (answer?.marked) {
    const [value, ...others] = mentionsIn(answer.text);
    if (!value || others.length > 0) return null;
    const sign = /^\W*[-−]/.test(answer.text) ? -1 : 1;
    return [...calculations, { kind: "answer", step, value: sign * value.value, marked: true }];
  }
  // An equation that gave no calculation, such as `x + 5 = 36`, says more than its numbers do.
  if (!only && mentions.some(({ role }) => role === "operand") && sentence.includes("=")) return null;
  const worked = new Set(
    calculations.flatMap((calculation) => [...calculation.operands, Math.abs(calculation.result)]),
  );
  const loose = mentions.filter(({ value, role }) => !worked.has(value) && (!only || role === "other"));
  return [...calculations, ...loose.map(({ value }): Claim => ({ kind: "mention", step, value }))];
}

/** The sides of a chain of equalities, less those that only name it, as `Total` and `x` do. */
function numericSides(chain: Chain, sentence: string): Expression[] | null {
  if (chain.some(({ relation, position }) => !"=≈".includes(relation) || !isAsserted(sentence, position)))
    return null;
  const sides = [chain[0]?.left, ...chain.map(({ right }) => right)].flatMap((side) =>
    side?.expression && variablesOf(side.expression).length === 0
      ? { ...side, expression: side.expression }
      : [],
  );
  const isDoubtful = sides.some(({ uncertain, expression }) => uncertain && isWorking(expression));
  return isDoubtful && checkSolution("", [sentence]).flat().length === 0
    ? null
    : sides.map(({ expression }) => expression);
}

function isWorking(expression: Expression): boolean {
  return nodesOf(expression).some(({ kind }) => kind === "binary");
}

function numberOf(expression: Expression): number | null {
  const value = evaluate(expression);
  return value && toReal(value);
}

function namedBy(sentence: string, quantities: readonly Quantity[]): Quantity | null {
  const wordsOf = (text: string): string => text.toLowerCase().replace(/^\W*step \d+|\bx\b|[^a-z]/g, "");
  const words = wordsOf(sentence);
  const [only, ...others] = quantities.filter(
    ({ definition }) => definition && wordsOf(definition.line) === words,
  );
  return only && others.length === 0 ? only : null;
}
