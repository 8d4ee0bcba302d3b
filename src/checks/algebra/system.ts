import type { Equation } from "../../math/expression/equation.js";
import type { Bindings } from "../../math/expression/evaluate.js";
import { eliminate } from "../../math/expression/linear.js";
import { formatValue } from "../../math/expression/value.js";
import { type Finding, spanOf } from "../finding.js";
import { type Context, canRefute, claimOf } from "./context.js";
import { followsFromSome, heldSomewhere } from "./entailment.js";
import { isRoundedOff, isValue } from "./shapes.js";
import type { Relation, Statement } from "./statements.js";
import { opensCase } from "./transitions.js";

const maxEquations = 12;

const equationsOf = (relations: readonly Relation[]): Equation[] =>
  relations.flatMap(({ equations }) => equations);

/** The latest equations that can all hold at once. One that cannot join them is refuted, or starts afresh. */
export class System {
  #relations: Relation[] = [];

  /** Forgets everything where the words before a statement open a new case. */
  enter({ lead }: Statement): void {
    if (opensCase(lead)) this.#relations = [];
  }

  add({ ends: relation, transition }: Statement, context: Context): Finding | null {
    const [equation, otherReading] = relation?.equations ?? [];
    if (!relation || !equation || otherReading || equation.slack > 0 || equation.unknowns.length === 0)
      return null;
    // `f(x)` changes with `x`, so it is no fixed unknown.
    if (equation.unknowns.some((name) => /\(.*[a-z]/i.test(name))) return null;

    const earlier = this.#relations;
    const solve = (relations: readonly Relation[]): Bindings | null =>
      eliminate(equationsOf(relations), context.budget);
    const agrees = solve([...earlier, relation]) !== null;
    if (!agrees && !solve([relation])) return null;
    this.#relations = agrees ? [...earlier, relation].slice(-maxEquations) : [relation];

    const isConcluded =
      isValue(equation) &&
      (transition === "consequence" || transition === "arrow" || transition === "manipulation");
    if (!isConcluded && transition !== "combination") return null;
    const settles = (values: Bindings | null): values is Bindings =>
      equation.unknowns.every((name) => values?.has(name));
    const values = solve(earlier);
    if (!settles(values)) return null;

    const needed = fewest(earlier, (rest) => settles(solve(rest)));
    // A second value for a name, with no work between, is another root or another use of the name.
    if (equationsOf(needed).every(isValue)) return null;
    const claim = `${needed.map(claimOf).join(", ")} ⇒ ${claimOf(relation)}`;
    const found = { kind: "system", claim, ...spanOf(relation) };
    if (agrees) return context.budget.remaining > 0 ? { ...found, status: "verified" } : null;

    if (isRoundedOff(equation, values)) return null;
    if (
      followsFromSome(context.facts, [], equation, context.budget, heldSomewhere) ||
      !canRefute([...needed, relation], context)
    )
      return null;
    const expected = [...values]
      .filter(([name]) => equation.unknowns.includes(name))
      .map(([name, value]) => `${name} = ${formatValue(value)}`);
    return { ...found, status: "refuted", expected: expected.join(", ") };
  }
}

/** Leaves out, oldest first, each relation that the rest can do without. */
function fewest(
  relations: readonly Relation[],
  suffices: (rest: readonly Relation[]) => boolean,
): readonly Relation[] {
  return relations.reduce((kept, candidate) => {
    const rest = kept.filter((other) => other !== candidate);
    return suffices(rest) ? rest : kept;
  }, relations);
}
