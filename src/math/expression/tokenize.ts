import { readNumeral } from "./numeral.js";
import type { Expression, FunctionName } from "./tree.js";
import { decorations, functionNamed, greekLetters, isWord, symbols } from "./vocabulary.js";

export type Token =
  | { kind: "atom"; atom: Expression }
  | { kind: "function"; name: FunctionName }
  | { kind: "symbol"; symbol: string };

const lexeme = /^(?:\\[a-zA-Z]+|\\.|∠[A-Z]+|[a-zA-Z]+|\*\*|\.\.\.|.)/su;
const subscript = /^(?: ?_\s*(?:\{([^{}]{1,20})\}|(\d+|[a-zA-Z]))|([₀-₉]+))/;
const listFunctions: readonly FunctionName[] = ["gcd", "lcm", "max", "min", "binom"];

/** Rewrites the notations that span several lexemes. */
function normalise(text: string): string {
  return text
    .replace(/\^\s*(?:\\circ|\{\s*\\circ\s*\})/g, "°")
    .replace(
      /(?:m ?)?(?:\\angle|∠) *([A-Z](?: ?[A-Z]){0,2})\b/g,
      (_, points: string) =>
        `∠${[[...points], [...points].reverse()].map((order) => order.join("").replaceAll(" ", "")).sort()[0]} `,
    )
    .replace(/\bC ?\((\d{1,4}), ?(\d{1,2})\)|\b(\d{1,4})C(\d{1,2})\b/g, "{\\binom{$1$3}{$2$4}}")
    .replace(/⁻?[⁰¹²³⁴-⁹ⁿ]+/g, (raised) => `^{${raised.normalize("NFKD")}}`)
    .replace(/\\(?:operatorname|mathrm|text|mathop)\s*\{\s*([a-zA-Z]+)\s*\}/g, (whole, name: string) =>
      functionNamed(name) || (whole.includes("mathrm") && /^[ei]$/.test(name)) ? ` ${name} ` : whole,
    );
}

/** Null where the text holds a word or a sign that is not maths. */
export function tokenize(text: string): Token[] | null {
  const tokens: Token[] = [];
  const bracketIsList: boolean[] = [];
  let rest = normalise(text).trim();

  while (rest) {
    const last = tokens.at(-1);
    // TeX takes one character as an argument: `\frac12` is a half.
    const oneDigit = takesArguments(last) || (last?.kind === "atom" && takesArguments(tokens.at(-2)));
    const numeral = readNumeral(oneDigit ? rest.charAt(0) : rest, {
      commasGroup: !bracketIsList.at(-1),
      mixedNumbers: !(last?.kind === "symbol" && "^_√".includes(last.symbol)),
    });
    if (numeral) {
      tokens.push({ kind: "atom", atom: numeral.literal });
      rest = rest.slice(numeral.length).trimStart();
      continue;
    }

    const written = lexeme.exec(rest)?.[0] ?? rest;
    const read = tokensOf(written);
    if (!read) return null;
    rest = rest.slice(written.length);

    const final = read.at(-1);
    const [lowered, ...index] = subscript.exec(rest) ?? [];
    if (lowered && final?.kind === "atom" && "name" in final.atom) {
      const name = `${final.atom.name}_${index.join("").normalize("NFKD").replace(/\s/g, "")}`;
      final.atom = { kind: "variable", name };
      rest = rest.slice(lowered.length);
    } else if (final?.kind === "symbol") {
      if ("([{".includes(final.symbol))
        bracketIsList.push(last?.kind === "function" && listFunctions.includes(last.name));
      if (")]}".includes(final.symbol)) bracketIsList.pop();
    }
    tokens.push(...read);
    rest = rest.trimStart();
  }
  return tokens;
}

function takesArguments(token: Token | undefined): boolean {
  return token?.kind === "symbol" && (token.symbol === "frac" || token.symbol === "binom");
}

function tokensOf(written: string): Token[] | null {
  if (decorations.has(written)) return [];
  const symbol = symbols.get(written);
  if (symbol) return [{ kind: "symbol", symbol }];
  const name = functionNamed(written);
  if (name) return [{ kind: "function", name }];
  if (/^(?:∞|\\infty|infinity)$/.test(written))
    return [{ kind: "atom", atom: { kind: "constant", name: "infinity" } }];
  const greek = greekLetters.get(written);
  if (greek) return [letter(greek)];
  if (/^∠./.test(written)) return [letter(written)];
  if (!/^[a-zA-Z]/.test(written)) return null;

  const applied = written.endsWith("x") && functionNamed(written.slice(0, -1));
  if (applied) return [{ kind: "function", name: applied }, letter("x")];
  if (isWord(written)) return null;
  // Capitals side by side name one thing, such as the segment AB.
  return /^[A-Z]+$/.test(written) ? [letter(written)] : [...written].map(letter);
}

function letter(name: string): Token {
  const isConstant = name === "pi" || name === "e" || name === "i";
  return { kind: "atom", atom: isConstant ? { kind: "constant", name } : { kind: "variable", name } };
}
