import type { Check } from "../../core/verify-schema.js";
import type { Equation } from "../../math/expression/equation.js";
import type { Setting } from "../operand.js";
import type { Chain } from "../reading/side.js";
import { checkComparisons } from "./comparisons.js";
import type { Context } from "./context.js";
import { checkDeduction } from "./deduction.js";
import { Definitions } from "./definitions.js";
import { isIdentity } from "./entailment.js";
import { checkSolvedInequality } from "./inequalities.js";
import { checkNumbers, checkRestatement } from "./restatement.js";
import { checkRewrites } from "./rewrites.js";
import { type Statement, statementsOf } from "./statements.js";
import { System } from "./system.js";

const [maxFacts, maxRecent, maxComing] = [100, 8, 3];

/** Follows the algebra of a problem and then of its steps, in order, and remembers what each has said. */
export class Follower {
  readonly #system = new System();
  readonly #definitions = new Definitions();
  #facts: Equation[] = [];
  #recent: Statement[] = [];
  #deriving = false;
  #pending = "";

  readProblem(chains: readonly Chain[], setting: Setting): void {
    const { statements } = statementsOf(chains, "", setting);
    this.#definitions.learn(statements, setting);
    // Whatever it says is given, and need follow from nothing.
    for (const statement of statements) this.#check({ ...statement, transition: "break" }, [], setting);
  }

  readStep(chains: readonly Chain[], setting: Setting): Check[] {
    if (setting.budget.remaining <= 0) return [];
    const { statements, pending } = statementsOf(chains, this.#pending, setting);
    this.#pending = pending;
    return statements.flatMap((statement, index) => {
      this.#system.enter(statement);
      return this.#check(statement, statements.slice(index + 1, index + 1 + maxComing), setting);
    });
  }

  #check(statement: Statement, coming: readonly Statement[], setting: Setting): Check[] {
    if (setting.budget.remaining <= 0) return [];
    const context: Context = {
      ...setting,
      recent: this.#recent,
      coming,
      deriving: this.#deriving,
      facts: this.#facts,
    };
    const deduction = checkDeduction(statement, context) ?? checkSolvedInequality(statement, context);
    const { ends } = statement;
    const system = this.#system.add(statement, context);
    const checks = [
      ...checkRestatement(statement, context),
      // Sides with `±` have no one tree, so plain arithmetic has passed them by.
      ...statement.relations
        .filter(({ left, right }) => !left?.expression || !right?.expression)
        .flatMap((relation) => checkNumbers(relation, context)),
      ...checkComparisons(statement, context),
      ...this.#definitions.check(statement, setting),
      ...checkRewrites(statement, context),
      ...[deduction ?? system].filter((check) => check !== null),
    ];

    const stated = new Set(
      [...statement.relations, ...(ends ? [ends] : [])].flatMap(({ equations }) => equations),
    );
    const conditions = [...stated].filter(
      (fact) => fact.unknowns.length > 0 && !isIdentity(fact, setting.budget),
    );
    this.#facts = [...this.#facts, ...conditions].slice(-maxFacts);
    this.#recent = [...this.#recent, statement].slice(-maxRecent);
    this.#deriving = deduction?.status === "verified";
    return checks;
  }
}
