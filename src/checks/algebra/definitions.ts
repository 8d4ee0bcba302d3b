import { parseExpression } from "../../math/expression/parse.js";
import {
  type Expression,
  mapExpression,
  nodesOf,
  substitute,
  variablesOf,
} from "../../math/expression/tree.js";
import { checkArithmetic } from "../arithmetic.js";
import type { Finding, Setting } from "../finding.js";
import type { Side } from "../reading/side.js";
import type { Context } from "./context.js";
import type { Statement } from "./statements.js";

interface Definition {
  parameters: string[];
  body: Expression;
  written: Side | null;
}

const maxNodes = 400;
/** A formula may hold in one case only, or at the solutions of an equation. */
const isConditional =
  /\\begin\{(?:cases|array)|\b(?:if|for|when)\b[^.?]{0,30}(?:[<>≤≥]|\\[lg]e|\b(?:odd|even|prime)\b)|\b(?:otherwise|equation|solutions?|roots?)\b/i;

/** The functions that the problem defines by one formula, such as `f(x) = 2x + 1`. */
export class Definitions {
  readonly #functions = new Map<string, Definition | null>();
  #isChanged = false;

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
    this.#functions.set(head.name, isFormula && isOnly ? { parameters, body, written: first.right } : null);
  }

  /** A step that gives a function another formula may have changed it. */
  enter({ relations: [first] }: Statement, setting: Setting): void {
    const head = this.#functions.size > 0 ? treeOf(first?.left, setting) : null;
    if (head?.kind !== "application" || head.args.some(({ kind }) => kind !== "variable")) return;
    const spelling = (side?: Side | null): string | undefined => side?.source.replaceAll(" ", "");
    if (spelling(first?.right) !== spelling(this.#functions.get(head.name)?.written)) this.#isChanged = true;
  }

  /** Whether every formula still stands as the problem gave it. */
  stand({ unsettled }: Context): boolean {
    return (
      !this.#isChanged &&
      ![...this.#functions.values()].some((known) => known && unsettled.has(known.written))
    );
  }

  /** The side with each formula put in. */
  inline(side: Side | null, setting: Setting): Side | null {
    const tree = this.#functions.size > 0 ? treeOf(side, setting) : null;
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

/** Judges `f(3) = 7` as arithmetic, with the formula put in. */
export function checkFunctionValues(
  { relations }: Statement,
  context: Context & { definitions: Definitions },
): Finding[] {
  const { definitions } = context;
  return relations.flatMap((relation) => {
    const [left, right] = [
      definitions.inline(relation.left, context),
      definitions.inline(relation.right, context),
    ];
    if (left === relation.left && right === relation.right) return [];
    return checkArithmetic([{ ...relation, left, right }], context)
      .filter(({ status }) => status === "verified" || definitions.stand(context))
      .map((finding) => ({ ...finding, kind: "function" }));
  });
}

function treeOf(side: Side | null | undefined, { notation: { functions } }: Setting): Expression | null {
  return side?.expression ? parseExpression(side.source, { functions }) : null;
}
