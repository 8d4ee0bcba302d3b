import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { equivalent, evaluate } from "../../src/math/expression/evaluate.js";
import { parseExpression } from "../../src/math/expression/parse.js";
import { variablesOf } from "../../src/math/expression/tree.js";
import { exact, formatValue, sameValue } from "../../src/math/expression/value.js";

const r = String.raw;

function parsed(text, options?) {
  const expression = parseExpression(text, options);
  if (!expression) throw new Error(`Not parsed: ${text}`);
  return expression;
}

function shown(text, options?) {
  const value = evaluate(parsed(text, options));
  return value && formatValue(value);
}

describe("values", () => {
  test.each([
    [
      "1000",
      ["1,000", "1{,}000", r`1,\!000`, r`1\,000`, "1e3", r`1 \times 10^3`, "10³", "10**3", r`\$1,000.00`],
    ],
    ["0.5", [".5", "½", r`\dfrac12`, r`\frac 1{2}`, r`\tfrac{1}2`, "50%", "2⁻¹", "2^-1", r`{1 \over 2}`]],
    ["0.5", [r`\sin 30^\circ`, r`\cos\frac{\pi}{3}`, "sin(30°)", r`\sin^2(\pi/4)`, r`\log_4 2`]],
    ["1/3", [r`0.\overline{3}`, r`.\overline3`, "1 ÷ 3", "1/6 ÷ 1/2"]],
    ["-2.5", ["-2 1/2", r`−2\frac{1}{2}`, "-2½", r`-2\,\dfrac12`]],
    ["3", [r`\sqrt9`, "√9", "sqrt(9)", r`\sqrt[3]{27}`, "∛27", "27^(1/3)", "|1 - |-4||", r`2\frac{3}{2}`]],
    ["3", [r`\lfloor 3.7 \rfloor`, "⌈2.1⌉", r`\lfloor \log 1000 \rfloor`, r`\ln e^3`, "gcd(12,345)", "11_2"]],
    [
      "12",
      [r`\left(1+2\right)\cdot 4`, "3(4)", "(3)4", "[1+2]{4}", r`\text{lcm}(4, 6)`, "max(3, 12, 5)", "4!/2"],
    ],
    ["10", [r`\binom{5}{2}`, r`\dbinom52`, r`{5 \choose 3}`, r`\boxed{10}`, r`10^{\circ}`]],
    ["-4", ["-2^2", "(2i)^2", r`\sqrt[3]{-64}`, r`4e^{i\pi}`, "2 * -2", "-2 - +2"]],
    ["512", ["2^3^2"]],
    ["0", [r`\sqrt2\sqrt2 - 2`, r`\sin\pi`, r`\sin^{-1} 1 - \pi/2`]],
    ["1 - 2i", [r`1 - \sqrt{-4}`, "5/(1+2i)"]],
    ["-∞", [r`-\infty`]],
    ["18446744073709551617", ["2^{64} + 1"]],
    ["1", ["(-1)^{10^{30}}"]],
  ])("%s", (value, spellings) => {
    expect(spellings.map((text) => [text, shown(text)])).toEqual(spellings.map((text) => [text, value]));
  });

  test.each([
    "1/0",
    "0^0",
    r`\tan 90°`,
    r`\ln 0`,
    "x + 1",
    "f(2)",
    "9^9^9^9",
    "100000!",
    r`\binom{10^9}{10^8}`,
    "0.5^{10^9}",
  ])("%s has none", (text) => expect(shown(text)).toBeNull());

  test("variables take their bindings", () => {
    expect(
      evaluate(
        parsed("2x_1 + e"),
        new Map([
          ["x_1", exact(3)],
          ["e", exact(1)],
        ]),
      ),
    ).toEqual(exact(7));
  });

  test("exact values are compared exactly", () => {
    expect(sameValue(exact(10n ** 30n), exact(10n ** 30n + 1n))).toBe(false);
  });
});

describe("parsing", () => {
  test.each([
    "",
    "3 +",
    "(1, 2)",
    "3 4",
    "2,5",
    "12 pens",
    "no",
    "5 cm",
    "cost",
    "x = 1",
    "5!!",
    "19_2",
    "1e999999",
  ])("%j is not an expression", (text) => expect(parseExpression(text)).toBeNull());

  test("text that is too deep or too long is refused", () => {
    for (const text of [
      `${"(".repeat(200)}1${")".repeat(200)}`,
      `${"2^".repeat(200)}2`,
      `${"1+".repeat(200_000)}1`,
    ]) {
      expect(parseExpression(text)).toBeNull();
    }
  });

  test("the decimals written are kept", () => {
    expect(["0.50", "7", "1.5e3"].map((text) => parsed(text).decimals)).toEqual([2, 0, -2]);
  });

  test("variables have subscripts and Greek names", () => {
    expect(variablesOf(parsed(r`a_{n + 1} + x₁ + x_1 \theta θ + 2\pi by + AB`))).toEqual([
      "AB",
      "a_n+1",
      "b",
      "theta",
      "x_1",
      "y",
    ]);
  });

  test("other conventions can be asked for", () => {
    expect([shown("6/2(1+2)"), shown("6/2(1+2)", { juxtapositionFirst: true })]).toEqual(["9", "1"]);
    expect([shown("[3.7]"), shown("[3.7]", { bracketsFloor: true })]).toEqual(["3.7", "3"]);
  });

  test("no text makes the parser or the evaluator throw", () => {
    const pieces = r`0 1 9 .5 1e308 1e-300 x i e + - * / ^ ! % ° ( ) [ ] { } | , _ \frac \sqrt \binom \log \sin gcd lcm max \infty \lfloor \rfloor ½ ² .\overline{0}`;
    const mathLike = fc
      .array(fc.constantFrom(...pieces.split(" ")), { maxLength: 8 })
      .map((parts) => parts.join(" "));
    const property = fc.property(
      fc.oneof({ arbitrary: mathLike, weight: 9 }, fc.string({ unit: "binary" })),
      (text) => {
        const expression = parseExpression(text);
        const value = expression && evaluate(expression);
        if (value) expect(formatValue(value)).not.toContain("NaN");
      },
    );
    fc.assert(property, { seed: 1, numRuns: 10_000 });
  });
});

test.each([
  ["(x+1)^2", "x^2 + 2x + 1", true],
  [r`2\sqrt2`, r`\sqrt{8}`, true],
  [r`\sin 2x`, r`2\sin x\cos x`, true],
  [r`\sqrt{x}\sqrt{y}`, r`\sqrt{xy}`, true],
  [r`\binom{n}{2}`, "n(n-1)/2", true],
  ["(x+i)(x-i)", "x^2+1", true],
  [r`\sqrt{x^2}`, "x", false],
  ["x - y", "y - x", false],
  ["0.333", "1/3", false],
  ["f(x)", "x", null],
])("%s equivalent to %s: %s", (a, b, expected) => {
  expect(equivalent(parsed(a), parsed(b))).toBe(expected);
});
