import { limits } from "../core/limits.js";
import type { Repair } from "../core/solve-schema.js";
import type { Checkable, Verifier } from "../core/verifier.js";
import type { Check } from "../core/verify-schema.js";
import { splitSteps } from "../math/steps/split.js";
import { utf16Index } from "./reading.js";
import { repairStep } from "./repair/repair.js";

/** After these, a false claim may be made on purpose: to reach a contradiction, or to quote someone's mistake. */
const SUPPOSES = /\b(?:assum|suppos|contradiction)/i;
const ASKS_FOR_MISTAKE = /\b(?:mistake|error|incorrect|wrong)/i;

/** A repair, and where its last character stands in the solution, in code points. Later text can renumber steps. */
export interface PlacedRepair extends Omit<Repair, "step"> {
  readonly at: number;
}

/** The first false claim of a solution. */
export interface Refutation {
  readonly step: number;
  /** Where that step ends in the solution, as a UTF-16 index. */
  readonly end: number;
  /** The solution down to that step, put right. Null where no check knows how. */
  readonly mended: {
    readonly text: string;
    readonly repair: PlacedRepair;
    readonly shortened: boolean;
  } | null;
}

/** The exact checks as one search sees them: equal texts are checked once. */
export class Refutations {
  readonly #check: NonNullable<Verifier["check"]>;
  readonly #question: Omit<Checkable, "steps">;
  readonly #repair: boolean;
  readonly #known = new Map<string, Promise<Refutation | null>>();

  constructor(check: NonNullable<Verifier["check"]>, question: Omit<Checkable, "steps">, repair: boolean) {
    this.#check = check;
    this.#question = question;
    this.#repair = repair;
  }

  firstIn(solution: string, signal: AbortSignal): Promise<Refutation | null> {
    const refutation = this.#known.get(solution) ?? this.#find(solution, signal);
    this.#known.set(solution, refutation);
    return refutation;
  }

  async #find(solution: string, signal: AbortSignal): Promise<Refutation | null> {
    const steps = solution.length > limits.textLength ? [] : splitSteps(solution).slice(0, limits.steps);
    const texts = steps.map(({ text }) => text);
    const checks = steps.length > 0 ? await this.#check({ ...this.#question, steps: texts }, signal) : [];
    const step = checks.findIndex((found) => found.some(isRefuted));
    const [span, refuted] = [steps[step], checks[step]?.find(isRefuted)];
    if (!span || !refuted) return null;

    const [start, end] = [utf16Index(solution, span.start), utf16Index(solution, span.end)];
    if (SUPPOSES.test(solution.slice(0, end)) || ASKS_FOR_MISTAKE.test(this.#question.problem)) return null;
    const [before, wrong] = [solution.slice(0, start), solution.slice(start, end)];
    const proposal = this.#repair ? repairStep(wrong, refuted, `${this.#question.problem}\n${before}`) : null;
    if (proposal === null) return { step, end, mended: null };

    const again = await this.#check(
      { ...this.#question, steps: [...texts.slice(0, step), proposal.text] },
      signal,
    );
    if (!proves(again[step] ?? [], checks[step] ?? [], refuted)) return { step, end, mended: null };
    const at = span.start + [...proposal.text].length - 1;
    const repair = { at, claim: refuted.claim, expected: refuted.expected ?? "" };
    return { step, end, mended: { text: before + proposal.text, repair, shortened: proposal.shortened } };
  }
}

function isRefuted({ status }: Check): boolean {
  return status === "refuted";
}

/** A repair must be proved, and not merely escape the checks: its claim is now one that they verify. */
function proves(after: readonly Check[], before: readonly Check[], refuted: Check): boolean {
  const isNew = ({ claim }: Check): boolean => !before.some((check) => check.claim === claim);
  return after.some((check) => check.kind === refuted.kind && !isRefuted(check) && isNew(check));
}
