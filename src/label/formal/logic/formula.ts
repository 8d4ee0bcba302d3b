export type Connective = "and" | "or" | "=>";

/** A formula of propositional logic, with its connectives named as in SMT-LIB. */
export type Formula =
  | { readonly kind: "atom"; readonly name: string }
  | { readonly kind: "not"; readonly operand: Formula }
  | { readonly kind: Connective; readonly left: Formula; readonly right: Formula };

/** Without F, I, T and V, which also stand for false, the writer, true and "or". */
export const ATOMS = [..."ABCDEGHJKLMNPQRSUWXYZ"];

/** The loosest first. */
const CONNECTIVES: readonly Connective[] = ["=>", "or", "and"];
const SIGNS = { not: "¬", and: "∧", or: "∨", "=>": "→" } as const;
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/\bif ([^,]+),? then\b/gi, "($1) →"],
  [/[-=]+>|[⇒⟹⟶⊃]|\\(?:[rR]ightarrow|implies|to)\b|\bimplies\b/g, "→"],
  [/&&?|\/\\|\^|\\(?:land|wedge)\b|\b(?:and|AND)\b/g, "∧"],
  [/\|\|?|\\\/|\\(?:lor|vee)\b|\b(?:or|OR|v)\b/g, "∨"],
  [/[~!∼]|\\(?:neg|lnot|sim)(?![a-z])|\b(?:[nN]ot|NOT)\b/g, "¬"],
];
/** It bounds the depth of recursion. */
const MOST_TOKENS = 200;

export function negate(formula: Formula): Formula {
  return formula.kind === "not" ? formula.operand : { kind: "not", operand: formula };
}

export function join(left: Formula, kind: Connective, right: Formula): Formula {
  return { kind, left, right };
}

export function show(formula: Formula): string {
  const part = (inner: Formula): string => ("left" in inner ? `(${show(inner)})` : show(inner));
  if (formula.kind === "atom") return formula.name;
  if (formula.kind === "not") return SIGNS.not + part(formula.operand);
  return `${part(formula.left)} ${SIGNS[formula.kind]} ${part(formula.right)}`;
}

export function smtOf(formula: Formula): string {
  if (formula.kind === "atom") return formula.name;
  if (formula.kind === "not") return `(not ${smtOf(formula.operand)})`;
  return `(${formula.kind} ${smtOf(formula.left)} ${smtOf(formula.right)})`;
}

/** Reads signs, ASCII, LaTeX or words. Null unless the whole text is one formula. */
export function parseFormula(text: string): Formula | null {
  const signed = SPELLINGS.reduce((result, [spelling, sign]) => result.replace(spelling, sign), text);
  const tokens = [...signed.replace(/\s/g, "")];
  if (tokens.length > MOST_TOKENS) return null;
  let at = 0;
  const takes = (token: string): boolean => tokens[at] === token && ++at > 0;

  function compound(level: number): Formula | null {
    const kind = CONNECTIVES[level];
    if (!kind) return simple();
    const left = compound(level + 1);
    if (!left || !takes(SIGNS[kind])) return left;
    const right = compound(level);
    return right && join(left, kind, right);
  }

  function simple(): Formula | null {
    if (takes(SIGNS.not)) {
      const operand = simple();
      return operand && { kind: "not", operand };
    }
    if (takes("(")) {
      const inner = compound(0);
      return takes(")") ? inner : null;
    }
    const name = ATOMS.find(takes);
    return name ? { kind: "atom", name } : null;
  }

  const formula = compound(0);
  return at === tokens.length ? formula : null;
}
