import { equationOf } from "../../math/expression/equation.js";
import { linearFormOf } from "../../math/expression/linear.js";
import { toReal } from "../../math/expression/value.js";
import { type Finding, spanOf } from "../finding.js";
import { type Context, canRefute, claimOf } from "./context.js";
import type { Relation, Statement } from "./statements.js";
import { pointsToEquation } from "./transitions.js";

/** The sign of the left side less the right. */
export const directions: ReadonlyMap<string, number> = new Map(
  Object.entries({ "<": -1, "≤": -1, ">": 1, "≥": 1 }),
);

/** The half of the number line that a linear inequality in one unknown allows. */
interface Ray {
  name: string;
  end: number;
  direction: number;
}

function rayOf(
  { relations: [link, another] }: Statement,
  { budget }: Context,
): (Ray & { link: Relation }) | null {
  const [left, right] = link?.terms ?? [];
  const direction = directions.get(link?.relation ?? "");
  if (!link || another || !direction || left?.readings.length !== 1 || right?.readings.length !== 1)
    return null;
  const equation = equationOf(left.readings[0], right.readings[0]);
  const [name, second] = equation.unknowns;
  const form = name && !second ? linearFormOf(equation, new Map(), budget) : null;
  const [slope, constant] = [name ?? "", ""].map((key) => {
    const value = form?.get(key);
    return value ? toReal(value) : 0;
  });
  return name && slope && typeof constant === "number"
    ? { name, end: -constant / slope, direction: direction * Math.sign(slope), link }
    : null;
}

/** Whether a linear inequality is the one before it, solved or rearranged. */
export function checkSolvedInequality(statement: Statement, context: Context): Finding | null {
  const previous = context.recent.at(-1);
  const to = previous && rayOf(statement, context);
  const from = to && rayOf(previous, context);
  if (!from || from.name !== to.name || ["break", "alternative"].includes(statement.transition)) return null;
  const claim = `${claimOf(from.link)} ⇒ ${claimOf(to.link)}`;
  const found = { kind: "inequality", claim, isInference: true, ...spanOf(to.link) };
  const distance = Math.abs(from.end - to.end);
  if (from.direction === to.direction && distance < 1e-9) return { ...found, status: "verified" };

  // A bound may be rounded or tightened to a whole number, and a solved one is followed by another bound.
  const isTightened = from.direction === to.direction && distance <= Math.max(1, Math.abs(from.end) / 100);
  const isSolved = from.link.terms.some((term) => term?.readings[0].kind === "variable");
  const isListed = statement.transition === "line" && !context.deriving && distance > 1e-9;
  if (
    isTightened ||
    isSolved ||
    isListed ||
    pointsToEquation(statement.lead) ||
    statement.transition === "combination" ||
    !canRefute([from.link, to.link], context)
  )
    return null;
  // In a system, the line may come from an earlier inequality.
  const rays = context.recent.flatMap((earlier) =>
    earlier === previous ? [] : (rayOf(earlier, context) ?? []),
  );
  if (rays.some((ray) => ray.direction === to.direction && Math.abs(ray.end - to.end) <= 1)) return null;
  const expected = `${from.name} ${from.direction > 0 ? ">" : "<"}${"≤≥".includes(from.link.relation) ? "=" : ""} ${Number(from.end.toPrecision(10))}`;
  return { ...found, status: "refuted", expected };
}
