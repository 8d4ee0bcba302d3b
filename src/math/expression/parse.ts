import Fraction from "fraction.js";
import { ellipsis, withSeries } from "./ellipsis.js";
import { type Token, tokenize } from "./tokenize.js";
import { type BinaryOperator, type Expression, type FunctionName, nodesOf, substitute } from "./tree.js";

export const maxExpressionLength = 2_000;
const maxTokens = 600;
const maxDepth = 48;

/** Conventions on which writers differ. */
export interface ParseOptions {
  /** Read `1/2x` as 1/(2x), and not as (1/2)x. */
  juxtapositionFirst?: boolean;
  /** Read `[3.7]` as a floor, and not as a group. */
  bracketsFloor?: boolean;
  /** Letters besides `f` and `g` that name functions, so that `P(2)` is no product. */
  functions?: ReadonlySet<string>;
}

/** Maths in plain text or LaTeX as a tree. Null where it is not understood, too long or too deep. */
export function parseExpression(text: string, options: ParseOptions = {}): Expression | null {
  const tokens = text.length <= maxExpressionLength ? tokenize(text) : null;
  if (!tokens || tokens.length > maxTokens) return null;
  try {
    return new Parser(tokens, options).parse();
  } catch (error) {
    if (error === notUnderstood) return null;
    throw error;
  }
}

// Made once: most prose fails to parse, and a stack trace costs more than the attempt.
const notUnderstood = new SyntaxError("Not an expression.");
const closers = new Map(Object.entries({ "(": ")", "[": "]", "{": "}", "|": "|", "⌊": "⌋", "⌈": "⌉" }));
const bracketFunctions = new Map<string, FunctionName>([
  ["|", "abs"],
  ["⌊", "floor"],
  ["⌈", "ceil"],
]);
const inverses = new Map<string, FunctionName>([
  ["sin", "arcsin"],
  ["cos", "arccos"],
  ["tan", "arctan"],
]);
const factorStarts = new Set(["(", "[", "{", "⌊", "⌈", "√", "∛", "frac", "binom", "sum", "prod"]);

const call = (name: FunctionName, ...args: Expression[]): Expression => ({ kind: "call", name, args });
const binary = (operator: BinaryOperator, left: Expression, right: Expression): Expression => ({
  kind: "binary",
  operator,
  left,
  right,
});

/** Recursive descent, with a method for each level of precedence, the loosest first. */
class Parser {
  readonly #tokens: readonly Token[];
  readonly #options: ParseOptions;
  readonly #openBrackets: string[] = [];
  #position = 0;
  #depth = 0;

  constructor(tokens: readonly Token[], options: ParseOptions) {
    this.#tokens = tokens;
    this.#options = options;
  }

  parse(): Expression {
    const expression = this.#infixCommand();
    if (this.#position < this.#tokens.length || nodesOf(expression).includes(ellipsis)) throw notUnderstood;
    return expression;
  }

  #infixCommand(): Expression {
    const top = this.#sum();
    if (this.#take("over")) return binary("/", top, this.#sum());
    return this.#take("choose") ? call("binom", top, this.#sum()) : top;
  }

  #sum(): Expression {
    let left = this.#product();
    for (let sign = this.#take("+", "-"); sign; sign = this.#take("+", "-")) {
      left = binary(sign, left, this.#product());
    }
    return withSeries("+", left);
  }

  #product(): Expression {
    const factor = (): Expression => this.#signed(() => this.#power());
    let left = factor();
    for (;;) {
      const sign = this.#take("*", "/", "÷");
      if (!sign && !this.#atFactor()) return withSeries("*", left);
      const divides = sign === "/" || sign === "÷";
      let right = factor();
      while (divides && this.#options.juxtapositionFirst && this.#atFactor())
        right = binary("*", right, factor());
      // `1/2 ÷ 1/4` divides one fraction by another.
      if (sign === "÷" && this.#take("/")) right = binary("/", right, factor());
      left = binary(divides ? "/" : "*", left, right);
    }
  }

  #signed(operand: () => Expression): Expression {
    const sign = this.#take("+", "-");
    return sign === "-" ? { kind: "unary", operator: "negate", operand: operand() } : operand();
  }

  #power(): Expression {
    let base = this.#primary();
    for (;;) {
      if (this.#take("^"))
        base = binary(
          "^",
          base,
          this.#nested(() => this.#signed(() => this.#power())),
        );
      else if (this.#take("%")) base = { kind: "unary", operator: "percent", operand: base };
      else if (this.#take("°")) base = { kind: "unary", operator: "degrees", operand: base };
      else if (!this.#take("!")) return base;
      else if (this.#take("!")) throw notUnderstood;
      else base = call("factorial", base);
    }
  }

  #primary(): Expression {
    const token = this.#tokens[this.#position++];
    if (!token) throw notUnderstood;
    return this.#nested(() => {
      if (token.kind === "atom") return this.#application(token.atom);
      return token.kind === "function" ? this.#call(token.name) : this.#construct(token.symbol);
    });
  }

  #application(atom: Expression): Expression {
    if (atom.kind !== "variable") return atom;
    const [letter = ""] = atom.name.split("_");
    const isFunction = letter === "f" || letter === "g" || this.#options.functions?.has(letter);
    if (!isFunction || !this.#take("(")) return atom;
    return { kind: "application", name: atom.name, args: this.#list("(") };
  }

  #construct(symbol: string): Expression {
    if (symbol === "…") return ellipsis;
    if (symbol === "frac") return binary("/", this.#primary(), this.#primary());
    if (symbol === "binom") return call("binom", this.#primary(), this.#primary());
    if (symbol === "sum" || symbol === "prod") return this.#series(symbol === "sum" ? "+" : "*");
    if (symbol === "∛")
      return call("root", this.#primary(), { kind: "number", value: new Fraction(3), decimals: 0 });
    if (symbol === "√") {
      const [index] = this.#take("[") ? this.#list("[") : [];
      const radicand = this.#signed(() => this.#primary());
      return index ? call("root", radicand, index) : call("sqrt", radicand);
    }
    const [inner, another] = this.#list(symbol);
    if (!inner || another) throw notUnderstood;
    const name = symbol === "[" && this.#options.bracketsFloor ? "floor" : bracketFunctions.get(symbol);
    return name ? call(name, inner) : inner;
  }

  /** `_{k=1}^{n}`, and then a term that runs to the next plus or minus. */
  #series(operator: "+" | "*"): Expression {
    const letter = this.#take("_") && this.#take("{") && this.#primary();
    if (!letter || !("name" in letter) || !this.#take("=")) throw notUnderstood;
    const [from] = this.#list("{");
    if (!from || !this.#take("^")) throw notUnderstood;
    const to = this.#primary();
    // No text can spell this name, so it is never taken for a free variable or for the imaginary unit.
    const index = `#${letter.name}`;
    const term = substitute(this.#product(), letter.name, { kind: "variable", name: index });
    return { kind: "series", operator, index, from, to, term };
  }

  #call(name: FunctionName): Expression {
    const base = name === "log" && this.#take("_") ? [this.#primary()] : [];
    const exponent = this.#take("^") && this.#signed(() => this.#primary());
    const bracket = this.#take("(", "[", "{");
    const args = [...(bracket ? this.#list(bracket) : [this.#bareArgument()]), ...base];
    if (!exponent) return call(name, ...args);
    if (exponent.kind !== "unary") return binary("^", call(name, ...args), exponent);
    const inverse =
      exponent.operand.kind === "number" && exponent.operand.value.equals(1) && inverses.get(name);
    if (!inverse) throw notUnderstood;
    return call(inverse, ...args);
  }

  /** The `2x` of `\sin 2x \cos x`. */
  #bareArgument(): Expression {
    let argument = this.#signed(() => this.#power());
    const continues = (token?: Token): boolean =>
      token?.kind === "atom" || (token?.kind === "symbol" && token.symbol === "√");
    while (continues(this.#tokens[this.#position]) && this.#atFactor()) {
      argument = binary("*", argument, this.#power());
    }
    return argument;
  }

  /** What stands between an opening bracket, already taken, and its partner. */
  #list(opener: string): Expression[] {
    const closer = closers.get(opener);
    if (!closer) throw notUnderstood;
    this.#openBrackets.push(opener);
    const items = [this.#infixCommand()];
    while (this.#take(",")) items.push(this.#infixCommand());
    if (!this.#take(closer)) throw notUnderstood;
    this.#openBrackets.pop();
    return items;
  }

  /** Whether the next token multiplies what is before it, with no sign between them. */
  #atFactor(): boolean {
    const token = this.#tokens[this.#position];
    if (token?.kind === "symbol") {
      return token.symbol === "|" ? this.#openBrackets.at(-1) !== "|" : factorStarts.has(token.symbol);
    }
    if (token?.kind !== "atom" || token.atom.kind !== "number") return token !== undefined;
    // `(3)4` is a product, but `3 4` and `x 4` are not.
    const last = this.#tokens[this.#position - 1];
    return last?.kind === "symbol" && ")]}!".includes(last.symbol);
  }

  #take<Wanted extends string>(...wanted: Wanted[]): Wanted | undefined {
    const token = this.#tokens[this.#position];
    const found = token?.kind === "symbol" ? wanted.find((symbol) => symbol === token.symbol) : undefined;
    if (found) this.#position++;
    return found;
  }

  #nested(parse: () => Expression): Expression {
    if (++this.#depth > maxDepth) throw notUnderstood;
    const expression = parse();
    this.#depth--;
    return expression;
  }
}
