import type { Equation } from "../../math/expression/equation.js";
import type { Finding, Setting } from "../finding.js";
import type { Chain } from "../reading/side.js";
import type { Context } from "./context.js";
import { Definitions } from "./definitions.js";
import { isIdentity } from "./entailment.js";
import { isSettled } from "./givens.js";
import { type Relation, type Statement, statementsOf } from "./statements.js";
import { System } from "./system.js";

const [maxFacts, maxRecent, maxComing] = [100, 8, 3];

type StatementRule = (
  statement: Statement,
  context: Context & { definitions: Definitions; system: System },
) => Finding[];

/** Follows the algebra of a conversation and then of its steps, in order, and remembers what each has said. */
export class Follower {
  readonly #rules: readonly StatementRule[];
  readonly #unsettled = new Set<Relation["right"]>();
  readonly #system = new System();
  readonly #definitions = new Definitions();
  #facts: Equation[] = [];
  #recent: Statement[] = [];
  #deriving = false;
  #pending = "";

  constructor(rules: readonly StatementRule[]) {
    this.#rules = rules;
  }

  /** A later turn may change what an earlier one gave, so an earlier one can excuse a step and never refute it. */
  readTurn(chains: readonly Chain[], setting: Setting, isLast: boolean): void {
    const { statements } = statementsOf(chains, "", setting);
    if (!isLast) {
      for (const statement of statements) this.#addFacts(statement, setting);
      return;
    }
    this.#definitions.learn(statements, setting);
    // Whatever it says is given, and need follow from nothing.
    for (const statement of statements) this.#check({ ...statement, transition: "break" }, [], setting);
    if (isSettled(setting.text, chains)) return;
    for (const { right } of chains.flat()) this.#unsettled.add(right);
  }

  readStep(chains: readonly Chain[], setting: Setting): Finding[] {
    if (setting.budget.remaining <= 0) return [];
    const { statements, pending } = statementsOf(chains, this.#pending, setting);
    this.#pending = pending;
    return statements.flatMap((statement, index) => {
      this.#system.enter(statement);
      this.#definitions.enter(statement, setting);
      return this.#check(statement, statements.slice(index + 1, index + 1 + maxComing), setting);
    });
  }

  #check(statement: Statement, coming: readonly Statement[], setting: Setting): Finding[] {
    if (setting.budget.remaining <= 0) return [];
    const context = {
      ...setting,
      recent: this.#recent,
      coming,
      deriving: this.#deriving,
      facts: this.#facts,
      unsettled: this.#unsettled,
      definitions: this.#definitions,
      system: this.#system,
    };
    const findings = this.#rules.flatMap((rule) => rule(statement, context));
    this.#addFacts(statement, setting);
    this.#recent = [...this.#recent, statement].slice(-maxRecent);
    this.#deriving = findings.some(({ status, isInference }) => isInference && status === "verified");
    return findings;
  }

  #addFacts({ relations, ends }: Statement, { budget }: Setting): void {
    const stated = new Set([...relations, ...(ends ? [ends] : [])].flatMap(({ equations }) => equations));
    const conditions = [...stated].filter((fact) => fact.unknowns.length > 0 && !isIdentity(fact, budget));
    this.#facts = [...this.#facts, ...conditions].slice(-maxFacts);
  }
}
