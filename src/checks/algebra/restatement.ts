import { evaluate } from "../../math/expression/evaluate.js";
import type { Expression } from "../../math/expression/tree.js";
import { checkArithmetic } from "../arithmetic.js";
import type { Finding } from "../finding.js";
import { isLone } from "../operand.js";
import type { Context } from "./context.js";
import { checkRewrites } from "./rewrites.js";
import { joined, type Relation, type Statement } from "./statements.js";
import type { Term } from "./terms.js";

/** A number, or a fraction in its lowest terms. */
function isFinished(node: Expression): boolean {
  if (node.kind === "unary") return isFinished(node.operand);
  if (node.kind !== "binary" || node.operator !== "/" || node.right.kind !== "number") return isLone(node);
  const value = evaluate(node, undefined, { remaining: 100 });
  return value?.kind === "exact" ? isLone(node.left) && node.right.value.equals(value.fraction.d) : true;
}

/** `P = 2 * 3 * 4` and then `P = 2 * 3 = 6` is the first stage of working it out. */
function isStageOf(whole: Term, part: Term): boolean {
  // Brackets and signs of multiplication come and go.
  const tokensOf = ({ side }: Term): string => ` ${side.source.match(/[\d.]+|[^\s()*]/g)?.join(" ")} `;
  return !isLone(part.readings[0]) && tokensOf(whole).includes(tokensOf(part));
}

/** `S = 3 * 4` and then `S = 12` say that `3 * 4 = 12`. */
export function checkRestatement(statement: Statement, context: Context): Finding[] {
  const previous = context.recent.at(-1);
  const [before, after] = [previous?.relations.at(-1), statement.relations[0]];
  if (!previous || !before || !after || ["break", "alternative"].includes(statement.transition)) return [];
  const isSameSubject = statement.subject === previous.subject && /[a-z]/i.test(statement.subject);
  // "Simplifying: = 12" goes on with the chain.
  if (!isSameSubject && !(statement.subject === "" && statement.transition === "manipulation")) return [];
  if (![...previous.relations, after].every(({ relation }) => "=≈".includes(relation))) return [];
  // After `x = a or x = b`, the next line may be about either.
  if (previous.transition === "alternative" && previous.subject === context.recent.at(-2)?.subject) return [];
  const [left, right] = [before.terms[1], after.terms[1]];
  // In `z = 1, -1` the first value is one of a list.
  if (!left || !right || /^[\s$]*,\s*[-\d]/.test(context.text.slice(right.side.end, right.side.end + 8)))
    return [];
  const link = joined(left, after, before.relation === "≈" || after.relation === "≈");

  // Where the subject is maths, these are two equations, and one is checked against the other.
  if (left.unknowns.length > 0)
    return after.terms[0]
      ? []
      : checkRewrites({ ...statement, relations: [{ ...before, equations: [] }, link] }, context);
  // A finished value is not worked on further: what follows it is another root or another case.
  const checks = isLone(left.readings[0]) ? [] : checkNumbers(link, context);
  const mayDiffer =
    context.unsettled.has(left.side) ||
    (isFinished(left.readings[0]) && statement.transition !== "manipulation") ||
    isStageOf(left, right);
  return mayDiffer ? checks.filter(({ status }) => status === "verified") : checks;
}

/** Sides with `±` have no one tree, so plain arithmetic passes them by. */
export function checkBothSigns({ relations }: Statement, context: Context): Finding[] {
  return relations
    .filter(({ left, right }) => !left?.expression || !right?.expression)
    .flatMap((relation) => checkNumbers(relation, context));
}

/** Arithmetic that may hold `±`. It is wrong only if no choice of signs makes it right. */
function checkNumbers(link: Relation, context: Context): Finding[] {
  const [left, right] = link.terms;
  if (!left || !right) return [];
  const outcomes = link.equations.map(
    (equation) =>
      checkArithmetic(
        [
          {
            ...link,
            left: { ...left.side, expression: equation.left },
            right: { ...right.side, expression: equation.right },
          },
        ],
        context,
      )[0],
  );
  const verified = outcomes.find((check) => check?.status === "verified");
  if (verified) return [verified];
  const [first] = outcomes;
  const expected = [...new Set(outcomes.map((check) => check?.expected))].join(" or ");
  return first && outcomes.every(Boolean) ? [{ ...first, expected }] : [];
}
