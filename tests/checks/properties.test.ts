import fc from "fast-check";
import { expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const r = String.raw;
const run = (property, numRuns = 400) => fc.assert(property, { seed: 7, numRuns });

// Values are worked out here in BigInt, apart from the evaluator under test.
const { calculation } = fc.letrec((tie) => ({
  term: fc.oneof(
    { maxDepth: 2 },
    fc
      .bigInt(1n, 99_999n)
      .map((value) => ({ value, plain: value.toLocaleString("en-US"), latex: `${value}` })),
    tie("calculation").map(({ value, plain, latex }) => ({
      value,
      plain: `(${plain})`,
      latex: r`\left(${latex}\right)`,
    })),
  ),
  calculation: fc.tuple(tie("term"), fc.constantFrom("+", "-", "*", "/"), tie("term")).map(([a, sign, b]) => {
    if (sign === "/" && b.value !== 0n) {
      return {
        value: a.value,
        plain: `${a.value * b.value} / ${b.plain}`,
        latex: r`\frac{${a.value * b.value}}{${b.latex}}`,
      };
    }
    if (sign === "*")
      return {
        value: a.value * b.value,
        plain: `${a.plain} × ${b.plain}`,
        latex: r`${a.latex} \cdot ${b.latex}`,
      };
    const [operator, value] = sign === "-" ? ["-", a.value - b.value] : ["+", a.value + b.value];
    return { value, plain: `${a.plain} ${operator} ${b.plain}`, latex: `${a.latex} ${operator} ${b.latex}` };
  }),
}));

const wording = fc.constantFrom(
  ({ plain }, result) => `So she has ${plain} = ${result} marbles.`,
  ({ plain }, result) => `**Total:** ${plain}\n= ${result}`,
  ({ latex }, result) => `We find $n = ${latex} = ${result}$, as needed.`,
  ({ latex }, result) => r`\[ \text{Sum} = ${latex} = \boxed{${result}} \]`,
  ({ latex }, result) => r`\begin{align*} n &= ${latex} \\ &= ${result} \end{align*}`,
);

test("a true statement is verified", () => {
  run(
    fc.property(calculation, wording, (sum, write) => {
      expect(checkSolution("?", [write(sum, sum.value)])[0]).toMatchObject([{ status: "verified" }]);
    }),
  );
});

test("a false statement is refuted, with the right value", () => {
  run(
    fc.property(calculation, wording, fc.bigInt(1n, 500n), (sum, write, error) => {
      // A result of ones and zeros may be in binary, and a round one may be rounded.
      fc.pre(!/^[01]+$|0$/.test(`${sum.value + error}`));
      expect(checkSolution("How many marbles?", [write(sum, sum.value + error)])[0]).toMatchObject([
        { status: "refuted", expected: `${sum.value}` },
      ]);
    }),
  );
});

test("a quotient, rounded or cut short, is never refuted", () => {
  const whole = fc.integer({ min: 1, max: 9_999 });
  const direction = fc.constantFrom(Math.floor, Math.round, Math.ceil);
  run(
    fc.property(whole, whole, fc.nat(5), direction, (a, b, places, round) => {
      const stated = (round((a * 10 ** places) / b) / 10 ** places).toFixed(places);
      expect(checkSolution("?", [`${a} / ${b} = ${stated}`])[0]).not.toMatchObject([{ status: "refuted" }]);
    }),
  );
});

test("any text is read without an error, and later steps never change earlier checks", () => {
  const pieces = r`1 0 2.5 12 1e400 = = = ≈ + - * / ^ % ( ) { } [ ] $ $$ \( \) \\ & , . : ! x of mod 5 hours \frac \text{a} << >> **`;
  const mathLike = fc
    .array(fc.constantFrom(...pieces.split(" "), " ", "\n"), { maxLength: 12 })
    .map((parts) => parts.join(""));
  const text = fc.oneof(
    { arbitrary: mathLike, weight: 5 },
    fc.string({ unit: "binary" }),
    calculation.map(({ plain }) => `${plain} = 7`),
  );
  run(
    fc.property(text, text, text, (problem, first, second) => {
      expect(checkSolution(problem, [first, second]).slice(0, 1)).toEqual(checkSolution(problem, [first]));
    }),
    2_000,
  );
});
