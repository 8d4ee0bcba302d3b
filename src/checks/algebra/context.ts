import type { Equation } from "../../math/expression/equation.js";
import { type Expression, nodesOf, trigonometricNames } from "../../math/expression/tree.js";
import type { Setting } from "../finding.js";
import type { Relation, Statement } from "./statements.js";

/** What came before a statement. */
export interface Context extends Setting {
  /** The last few statements, oldest first. */
  recent: readonly Statement[];
  /** The next few statements of the same step. */
  coming: readonly Statement[];
  /** Whether the last statement was shown to follow from the one before it. */
  deriving: boolean;
  /** The equations so far, oldest first, whether given, supposed or derived. They need not agree. */
  facts: readonly Equation[];
  /** The right sides of equations in the problem that its words may have changed. */
  unsettled: ReadonlySet<Relation["right"]>;
}

export const claimOf = ({ left, relation, right }: Relation): string =>
  `${left?.text} ${relation} ${right?.text}`;

export const nodesIn = ({ equations }: Relation): Expression[] =>
  equations.flatMap(({ left, right }) => [...nodesOf(left), ...nodesOf(right)]);

/** A reason that relations which fail together may still be right. */
type Doubt = (relations: readonly Relation[], context: Context) => boolean;

const isTangledInWords: Doubt = (relations) =>
  relations.some(
    ({ left, right }) => left?.uncertain || right?.uncertain || left?.followsDash || left?.units.length,
  );

/** An equation does not say what it counts in, so its answer may be given in another unit. */
const mayChangeUnit: Doubt = (relations) =>
  relations.some(({ right }) =>
    /%|\b(?:minutes?|seconds?|cents?|inch(?:es)?|cm|million|thousand)\b/.test(
      `${right?.source} ${right?.units[0]}`,
    ),
  );

const mayHaveChanged: Doubt = (relations, { unsettled }) =>
  relations.some(({ right }) => unsettled.has(right));

/** In a program, `x = x * 3` gives `x` a new value. */
const mayBeAssignment: Doubt = (relations) =>
  relations.some(({ terms: [left, right] }) => {
    const name = left?.readings[0].kind === "variable" && !left.side.isTypeset && left.readings[0].name;
    return name && right?.unknowns.includes(name);
  });

const mayBeCongruence: Doubt = (_, { notation }) => notation.moduli.length > 0;

const isTrigonometric = (node: Expression): boolean =>
  node.kind === "call" &&
  (node.name.startsWith("arc") || trigonometricNames.some((name) => name === node.name));

/** An unknown angle may be in degrees or in radians, and three of them may be a triangle's. */
const hasDoubtfulAngle: Doubt = (relations) => {
  const trigonometric = relations.filter((relation) => nodesIn(relation).some(isTrigonometric));
  return (
    trigonometric.length > 0 &&
    (trigonometric.length < relations.length ||
      relations.some(({ equations: [first] }) => first && first.unknowns.length > 2) ||
      relations.flatMap(nodesIn).some((node) => node.kind === "unary" && node.operator === "degrees"))
  );
};

/** A bare `log` may have any base, a root of unity is defined in words, and steps give Newton's method no slope. */
const hasDoubtfulName: Doubt = (relations) =>
  relations
    .flatMap(nodesIn)
    .some((node) =>
      node.kind === "call"
        ? /floor|ceil|gcd|lcm|max|min/.test(node.name) || (node.name === "log" && node.args.length === 1)
        : node.kind === "variable" && /^(?:omega|zeta)/.test(node.name),
    );

/** Real parts may have been compared, degrees turned into radians, or `2\frac{1}{3}` meant as a product. */
const changesNotation: Doubt = (relations) => {
  const uses = (name: string): boolean[] =>
    relations.map((relation) =>
      nodesIn(relation).some(
        (node) => (node.kind === "constant" ? node.name : node.kind === "unary" && node.operator) === name,
      ),
    );
  const isMixed = (flags: boolean[]): boolean => flags.includes(true) && flags.includes(false);
  const hasMixedNumber = relations.some(({ left, right }) =>
    /(?<![\^_])\d *\\[dt]?frac *\{\d+\} *\{\d+\}/.test(`${left?.source} = ${right?.source}`),
  );
  return isMixed(uses("i")) || (uses("degrees").includes(true) && isMixed(uses("pi"))) || hasMixedNumber;
};

const doubts = [
  isTangledInWords,
  mayHaveChanged,
  changesNotation,
  mayChangeUnit,
  mayBeAssignment,
  mayBeCongruence,
  hasDoubtfulAngle,
  hasDoubtfulName,
];

/** Whether a failure of these relations is the writer's, and not ours in reading them. */
export function canRefute(relations: readonly Relation[], context: Context): boolean {
  // With the budget spent, some excuse may have gone untried.
  return context.budget.remaining > 0 && !doubts.some((doubt) => doubt(relations, context));
}
