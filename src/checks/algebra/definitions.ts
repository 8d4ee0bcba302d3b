import type { Check } from "../../core/verify-schema.js";
import { parseExpression } from "../../math/expression/parse.js";
import {
  type Expression,
  mapExpression,
  nodesOf,
  substitute,
  variablesOf,
} from "../../math/expression/tree.js";
import { checkArithmetic } from "../arithmetic.js";
import type { Setting } from "../operand.js";
import type { Side } from "../reading/side.js";
import type { Statement } from "./statements.js";

interface Definition {
  parameters: string[];
  body: Expression;
}

const maxNodes = 400;
/** A formula may hold in one case only, or at the solutions of an equation. */
const isConditional =
  /\\begin\{(?:cases|array)|\b(?:if|for|when)\b[^.?]{0,30}(?:[<>≤≥]|\\[lg]e|\b(?:odd|even|prime)\b)|\b(?:otherwise|equation|solutions?|roots?)\b/i;

/** The functions that the problem defines by one formula, such as `f(x) = 2x + 1`. */
export class Definitions {
  readonly #functions = new Map<string, Definition | null>();

  learn(statements: readonly Statement[], problem: Setting): void {
    if (isConditional.test(problem.text)) return;
    for (const statement of statements) this.#define(statement, problem);
  }

  #define({ relations: [first] }: Statement, setting: Setting): void {
    const [head, body] = [treeOf(first?.left, setting), treeOf(first?.right, setting)];
    if (first?.relation !== "=" || head?.kind !== "application") return;
    const parameters = head.args.flatMap((argument) => (argument.kind === "variable" ? [argument.name] : []));
    if (parameters.length < head.args.length) return;
    const unknowns = body ? variablesOf(body) : [];
    // `f(x) = 5` is an equation to solve.
    if (body && unknowns.length === 0) return;
    const isFormula =
      body &&
      !first.right?.uncertain &&
      unknowns.join() === parameters.toSorted().join() &&
      nodesOf(body).every(({ kind }) => kind !== "application");
    // A name that is defined twice has no one formula.
    const isOnly = !this.#functions.has(head.name);
    this.#functions.set(head.name, isFormula && isOnly ? { parameters, body } : null);
  }

  /** Judges `f(3) = 7` as arithmetic, with the formula put in. */
  check({ relations }: Statement, setting: Setting): Check[] {
    if (this.#functions.size === 0) return [];
    return relations.flatMap((relation) => {
      const [left, right] = [this.#inline(relation.left, setting), this.#inline(relation.right, setting)];
      if (left === relation.left && right === relation.right) return [];
      return checkArithmetic([{ ...relation, left, right }], setting).map((check) => ({
        ...check,
        kind: "function",
      }));
    });
  }

  #inline(side: Side | null, setting: Setting): Side | null {
    const tree = treeOf(side, setting);
    if (!side || !tree || nodesOf(tree).every(({ kind }) => kind !== "application")) return side;
    const expression = mapExpression(tree, (node) => {
      const definition = node.kind === "application" && this.#functions.get(node.name);
      if (
        !definition ||
        definition.parameters.length !== node.args.length ||
        node.args.some((argument) => variablesOf(argument).length > 0)
      )
        return node;
      // Each level of `f(f(f(1)))` can multiply the size.
      const size = nodesOf(node).length * nodesOf(definition.body).length;
      setting.budget.remaining -= size;
      if (size > maxNodes) return { ...node, args: [] };
      return definition.parameters.reduce(
        (body, name, index) => substitute(body, name, node.args[index] ?? body),
        definition.body,
      );
    });
    return { ...side, expression };
  }
}

function treeOf(side: Side | null | undefined, { conventions: { functions } }: Setting): Expression | null {
  return side?.expression ? parseExpression(side.source, { functions }) : null;
}
