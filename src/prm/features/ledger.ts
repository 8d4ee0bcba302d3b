import type { Check } from "../../core/verify-schema.js";
import { formsOf, givensOf, type Mention, mentionsIn, rounded } from "./mentions.js";

/** Small counts and the sizes of common units, which anyone may use without saying where they come from. */
export const COMMON = new Set([0, 0.5, 1, 2, 3, 4, 7, 10, 12, 24, 60, 90, 100, 180, 360, 365, 1000]);
/** A number is tried against every pair of this many recent ones. With more, most would match by chance. */
const RECENT = 12;

/** What one step did with numbers. */
export interface Entries {
  /** New, and the result of a calculation that a check confirmed. */
  computed: number;
  /** New, and one operation away from two known numbers. */
  derived: number;
  /** New, and from nowhere. */
  unexplained: number;
  unexplainedOperands: number;
  /** Operands that an earlier step had already worked into a result. */
  reused: number;
  fractionalResults: number;
  negativeResults: number;
}

/** Follows each number of a solution from where it comes from to where it is used. */
export class Ledger {
  readonly #givens: Mention[];
  readonly #known = new Set<number>();
  readonly #recent: number[] = [];
  readonly #mentioned = new Map<number, number>();
  readonly #operands = new Set<number>();
  readonly #openResults = new Set<number>();

  constructor(problem: string) {
    const mentions = mentionsIn(problem);
    for (const mention of mentions) {
      this.#learn(mention.value);
      for (const form of formsOf(mention)) this.#known.add(form);
    }
    this.#givens = givensOf(problem);
  }

  get givens(): number {
    return this.#givens.length;
  }

  get hasFractionalGiven(): boolean {
    return this.#givens.some(({ value, percent }) => percent || !Number.isInteger(value));
  }

  get unmentionedGivens(): number {
    return this.#givens.filter((given) => !formsOf(given).some((form) => this.#mentioned.has(form))).length;
  }

  /** Results that nothing later has used, besides the newest. */
  get deadEnds(): number {
    return Math.max(0, this.#openResults.size - 1);
  }

  /** In the work, and not in the problem. */
  timesMentioned(value: number): number {
    return this.#mentioned.get(rounded(value)) ?? 0;
  }

  record(step: string, checks: readonly Check[]): Entries {
    const entries: Entries = {
      computed: 0,
      derived: 0,
      unexplained: 0,
      unexplainedOperands: 0,
      reused: 0,
      fractionalResults: 0,
      negativeResults: 0,
    };
    const confirmed = checks.filter(({ status }) => status === "verified");
    const computed = new Set(confirmed.map(({ claim }) => mentionsIn(claim).at(-1)?.value));
    const mentions = mentionsIn(step);
    const operands = new Set(
      mentions.filter(({ role }) => role === "operand").map(({ value }) => rounded(value)),
    );
    entries.reused = [...operands].filter((value) => value > 2 && this.#operands.has(value)).length;

    for (const { value, role, spelt, negative } of mentions) {
      const key = rounded(value);
      this.#mentioned.set(key, this.timesMentioned(key) + 1);
      if (role === "operand") this.#openResults.delete(key);
      if (negative) entries.negativeResults++;
      if (spelt || this.#known.has(key)) continue;

      if (role === "result") this.#openResults.add(key);
      if (role === "result" && !Number.isInteger(value)) entries.fractionalResults++;
      if (computed.has(value)) entries.computed++;
      else if (COMMON.has(value)) continue;
      else if (this.#derives(value)) entries.derived++;
      else {
        entries.unexplained++;
        if (role === "operand") entries.unexplainedOperands++;
      }
      this.#learn(value);
    }
    for (const operand of operands) this.#operands.add(operand);
    return entries;
  }

  #learn(value: number): void {
    if (this.#known.has(rounded(value))) return;
    this.#known.add(rounded(value));
    if (this.#recent.push(value) > RECENT) this.#recent.shift();
  }

  #derives(value: number): boolean {
    const matches = (result: number): boolean => Math.abs(result - value) < 1e-6;
    return this.#recent.some((a) =>
      [...this.#recent, 1, 2].some((b) =>
        [a + b, a - b, b - a, a * b, a / b, (a * b) / 100, a ** 0.5].some(matches),
      ),
    );
  }
}
