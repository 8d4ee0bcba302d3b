import type { Equation } from "../../math/expression/equation.js";
import type { Setting } from "../finding.js";
import type { Chain, Link } from "../reading/side.js";
import { equationsOf, type Term, termOf } from "./terms.js";
import { type Transition, transitionOf } from "./transitions.js";

export interface Relation extends Link {
  terms: [left: Term | null, right: Term | null];
  /** Each way to read it as an equation. None where it is no equation, or a side is not understood. */
  equations: Equation[];
}

/** A chain, read as algebra, in its place in the argument. */
export interface Statement {
  relations: Relation[];
  /** `a = b = c` as the one equation `a = c`. */
  ends: Relation | null;
  /** What stands before its first sign, maths or words, without spaces or markup. */
  subject: string;
  /** The end of the text since the statement before it. */
  lead: string;
  transition: Transition;
}

const maxLead = 500;
const lineStart = /\\[[(\\]|\$\$|\n|[.:] |\\begin\{\w+\*?\}/;

/** `pending` is the text that followed the last statement of earlier steps. It is returned anew. */
export function statementsOf(
  chains: readonly Chain[],
  pending: string,
  setting: Setting,
): { statements: Statement[]; pending: string } {
  const { text } = setting;
  let [cursor, earlier] = [0, pending];
  const statements = chains.flatMap((chain): Statement[] => {
    const [first, last] = [chain[0], chain.at(-1)];
    if (!first || !last) return [];
    const opening = text.slice(Math.max(cursor, first.position - maxLead), first.position);
    const line = opening.split(lineStart).at(-1) ?? "";
    // A side carried over from the step before has no place in this text.
    const start =
      first.left && first.left.end <= first.position ? first.left.start : first.position - line.length;
    const lead = (earlier + text.slice(cursor, start)).slice(-maxLead);
    [cursor, earlier] = [Math.max(cursor, last.right?.end ?? last.position), ""];
    const subject = (first.left?.expression ? first.left.text : line).replace(/\\text\w*|[\s{}&*$]/g, "");
    const relations = relationsOf(chain, setting);
    return [{ relations, ends: endsOf(relations), subject, lead, transition: transitionOf(lead) }];
  });
  return { statements, pending: `${earlier}${text.slice(cursor)}\n`.slice(-maxLead) };
}

function endsOf(relations: readonly Relation[]): Relation | null {
  const [first, last] = [relations[0], relations.at(-1)];
  if (!first || !last || relations.some(({ relation }) => !"=≈".includes(relation))) return null;
  return first === last
    ? first
    : joined(
        first.terms[0],
        last,
        relations.some(({ relation }) => relation === "≈"),
      );
}

/** The relation with another left side. */
export function joined(left: Term | null, relation: Relation, rough: boolean): Relation {
  const right = relation.terms[1];
  const equations = left && right ? equationsOf(left, right, rough) : [];
  return {
    ...relation,
    left: left?.side ?? null,
    relation: rough ? "≈" : "=",
    terms: [left, right],
    equations,
  };
}

function relationsOf(chain: Chain, setting: Setting): Relation[] {
  let left = termOf(chain[0]?.left ?? null, setting);
  return chain.map((link) => {
    const right = termOf(link.right, setting);
    const terms: Relation["terms"] = [left, right];
    const equations =
      left && right && "=≈".includes(link.relation) ? equationsOf(left, right, link.relation === "≈") : [];
    left = right;
    return { ...link, terms, equations };
  });
}
