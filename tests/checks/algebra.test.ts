import { describe, expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const r = String.raw;
/** `¶` separates steps, and `§` ends the problem. */
function checksOf(text) {
  const [solution, problem = "Find it."] = text.split("§").reverse();
  return checkSolution(problem, solution.split("¶")).flat();
}
const refutations = (text) => checksOf(text).filter(({ status }) => status === "refuted");

// Each text is tried with the right part in place of `#`, and then with the wrong one.
describe.each([
  ["equation", "We have 3x + 5 = 20.¶Subtracting 5 from both sides gives 3x = #.", "15", "25"],
  ["equation", r`\[ 4(y - 2) = 12 \] \[ y - 2 = 3 \] \[ y = # \]`, "5", "1"],
  ["equation", r`$\frac{t}{9 - t} = \frac{4}{5} \Rightarrow t = #$`, "4", "7"],
  ["equation", "So $x^2 - x - 12 = 0$.¶Factoring, we get $# = 0$.", "(x-4)(x+3)", "(x+4)(x-3)"],
  ["equation", "So $x^2 - 5x + 6 = 0$, which factors as $(x - 2)(x - #) = 0$.", "3", "4"],
  ["equation", "Then $x^2 - 7x + 10 = 0$. The solutions are $x = 2$ or $x = #$.", "5", "-5"],
  [
    "equation",
    r`$2x^2 - 3x - 1 = 0$ has $a = 2$, $b = -3$, $c = -1$: $x = \frac{# \pm \sqrt{17}}{4}$`,
    "3",
    "-3",
  ],
  ["equation", "We know $2(a + b) = 3a - 4$. Rearranging gives $a = #$.", "2b + 4", "2b - 4"],
  ["equation", r`Now $\log_2 (n + 1) = 5$, so $n = #$.`, "31", "24"],
  ["equation", r`Here $\angle ABC + 50 = 180$, so $\angle CBA = #$.`, "130", "120"],
  ["rewrite", "Expanding, $(x + 3)^2 = #$.", "x^2 + 6x + 9", "x^2 + 9"],
  ["rewrite", "She has $(n - 4) + 9 = n - 4 + 9 = #$ left.", "n + 5", "n + 13"],
  ["rewrite", "So $2(x + 1) + 3x$ simplifies to $#$.", "5x + 2", "5x + 1"],
  ["rewrite", "Simplify $3(p + 1) - p$.§We get $3(p + 1) - p = #$.", "2p + 3", "4p + 3"],
  ["rewrite", "$A = 2(w + 3) + 4(w - 1)$¶$= #$", "6w + 2", "6w + 5"],
  ["arithmetic", r`\[ \text{Total cost} = 14 + 27 \] \[ \text{Total cost} = # \]`, "41", "31"],
  ["arithmetic", r`\[ x = \frac{5 \pm \sqrt{49}}{2} \] \[ x = \frac{5 \pm #}{2} \]`, "7", "8"],
  ["rewrite", "$y = 2(t + 1) + 3t = 2t + 2 + 3t = #$", "5t + 2", "6t + 2"],
  ["arithmetic", "So 15 g + 3 g = # g.", "18", "19"],
  ["arithmetic", "Time = 30 minutes + 45 minutes\nTime = # minutes", "75", "85"],
  ["arithmetic", r`The trip is 40 x $\frac{3}{4}$ = # long.`, "30", "35"],
  ["arithmetic", r`$\sqrt{18}$ = $\sqrt{2}$ x $\sqrt{#}$`, "9", "16"],
  ["arithmetic", r`Sums: - \( 2 + 3 = 5 \) - \( 4 + 4 = # \)`, "8", "9"],
  ["arithmetic", "So $T = 20$ - $5 - 3$ = #.", "12", "13"],
  ["arithmetic", "So $a = 12$ x $(3 + 1)$ = #.", "48", "46"],
  ["arithmetic", "So $12$ - $5$ = $#$.", "7", "8"],
  ["arithmetic", r`\begin{align*} S &= 1 + 2 \\ &\quad + 3 \\ &= # \end{align*}`, "6", "7"],
  ["arithmetic", "n = 120/4\nn = #", "30", "35"],
  ["arithmetic", "She has 13 + 4, which is # pears.", "17", "18"],
  ["arithmetic", "There are C(6, 2) = # ways.", "15", "18"],
  ["arithmetic", "(2 + 3i)(1 - i) = #", "5 + i", "5 + 2i"],
  ["arithmetic", "So 6 × 7 is #.", "42", "43"],
  ["arithmetic", r`$\sum_{i=1}^{10} i^2 = #$`, "385", "355"],
  ["arithmetic", r`$\prod_{k=2}^{9} \frac{k+1}{k} = #$`, "5", "10"],
  ["arithmetic", "1 + 3 + 5 + ... + 19 = #", "100", "110"],
  [
    "arithmetic",
    r`$\frac{1}{1 \cdot 2} + \frac{1}{2 \cdot 3} + \frac{1}{3 \cdot 4} + \cdots + \frac{1}{9 \cdot 10} = #$`,
    "9/10",
    "8/9",
  ],
  ["arithmetic", r`$137 \times 2.468 \approx #$`, "338.1", "341.2"],
  ["function", "Let $h(t) = t^2 - 3t$. Find $h(5)$.§We get $h(5) = #$.", "10", "40"],
  ["function", "Let $f(x) = 2x + 1$ and $g(x) = x^2$.§Then $f(g(3)) = #$.", "19", "49"],
  ["inequality", r`We need $7 - 2x > 1$. Subtracting 7 from both sides, $-2x > -6$, so $x # 3$.`, "<", ">"],
  ["inequality", r`Clearly $2^{10} # 10^3$.`, ">", "<"],
  ["vector", "$(4, 1, 7) - 2(1, 2, 3) = (2, #, 1)$", "-3", "-1"],
  [
    "vector",
    r`$\begin{pmatrix} 1 \\ 2 \end{pmatrix} \cdot \begin{pmatrix} 3 \\ -4 \end{pmatrix} = #$`,
    "-5",
    "11",
  ],
  ["vector", r`$(1, 0, 2) \times (0, 3, 1) = (-6, #, 3)$`, "-1", "1"],
])("%s: %s", (kind, template, right, wrong) => {
  test("is verified when right", () => {
    const text = template.replace("#", right);
    expect(refutations(text)).toEqual([]);
    expect(checksOf(text).map((check) => check.kind)).toContain(kind);
  });
  test("is refuted when wrong", () => {
    expect(refutations(template.replace("#", wrong)).map((check) => check.kind)).toContain(kind);
  });
});

test.each(["gives", "leads to", "results in"])("a statement that %j announces is a premise", (verb) => {
  const steps = [`Adding $2$ to both sides ${verb} $-3x > 9$.`, `Dividing by $-3$ ${verb} $x > -3$.`];
  expect(checkSolution("Solve $-3x - 2 > 7$.", steps)[1]).toMatchObject([{ status: "refuted" }]);
});

test("a refuted deduction gives a solution of the premise that the conclusion misses", () => {
  expect(refutations("5x - 3 = 12, so x = 9.")).toEqual([
    { kind: "equation", status: "refuted", claim: "5x - 3 = 12 ⇒ x = 9", counterexample: "x = 3" },
  ]);
});

test("a value is put back into the problem's equations", () => {
  const problem = "Two numbers have $x + y = 10$ and $x - y = 3$.§";
  expect(checksOf(`${problem}Solving the system, we get $x = 13/2$.`)).toMatchObject([
    { kind: "system", status: "verified" },
  ]);
  expect(refutations(`${problem}Solving the system, we get $x = 8$.`)).toEqual([
    { kind: "system", status: "refuted", claim: "x + y = 10, x - y = 3 ⇒ x = 8", expected: "x = 6.5" },
  ]);
});

test("a value may not contradict its definition", () => {
  expect(refutations("Let $w = 2k + 1$. We know $k = 4$.¶Substituting, we get $w = 7$.")).toMatchObject([
    { kind: "system", expected: "w = 9" },
  ]);
});

test.each([
  [
    "equations that are no identities",
    ["d = x + 1 = 2x", "$(x + 1)^2 = x^2 + 49$", "$y = 2(x + 1) = 3x$", "So $4a - 8a - 8 = a + 2$."],
  ],
  [
    "systems",
    ["x + y = 5\nx - y = 1", r`Expanding these: \[ 2a + b = 1 \] \[ a - b = 4 \]`, "y = 2x + 1\ny = 3x - 2"],
  ],
  [
    "cases",
    [
      "$|x - 1| = 3$, so $x - 1 = 3$, or $x - 1 = -3$.",
      "If 2n = 6, then n = 3. If 2n = 8, then n = 4.",
      "So x = 8/2 or x = 6/2.¶So x = 4 or x = 3.",
      "Case 1: 2x = 4.¶Case 2: 3x = 9.",
    ],
  ],
  [
    "dropped and added roots",
    [
      "$x^2 = 9$, so $x = 3$.",
      r`$\sqrt{x} = x - 2$. Squaring both sides, $x = (x - 2)^2$.`,
      "$x^2 = 5x$, so $x = 5$.",
    ],
  ],
  [
    "lists of roots",
    ["$(x - 1)(x - 4) = 0$\n$x - 1 = 0$\n$x - 4 = 0$", r`$z^2 = 1 \implies z = \pm 1$ \\ $z^2 + 1 = 0$`],
  ],
  [
    "reused names",
    [
      "2x = 8, so x = 4.¶For the other box, 3x = 18, so x = 6.",
      "$P(1) = 3$\n$P(2) = 7$",
      "$f^{-1}(5) = 2$, so $f^{-1}(9) = 5$.",
    ],
  ],
  [
    "facts from earlier",
    [
      "Let $x^2 = x + 1$.§Then $x^3 = x(x + 1) = x^2 + x = 2x + 1$.",
      "Let $a = 2b$ and $a + b = 9$, so $b = 3$.",
    ],
  ],
  [
    "facts in words",
    [
      r`$\omega^4 + \omega = \omega(\omega^3 + 1) = 2\omega$`,
      r`For negative a, $d = \sqrt{a^2 + 3a^2} = \sqrt{4a^2} = -2a$.`,
      "For negative x, $y = |x| + 3(x + 1) = -x + 3x + 3 = 2x + 3$.",
    ],
  ],
  [
    "rounding",
    [
      "7x = 100, so x = 14.29",
      "7n = 100, so n = 15",
      "$3n > 10$, so $n \\ge 4$.",
      "$x^2 = 2$, so $x \\approx 1.4$.",
    ],
  ],
  [
    "angles and logarithms",
    [
      r`$\sin x = \frac{1}{2}$, so $x = 30^\circ$.`,
      r`$\log x = 3$, so $x = 8$.`,
      r`$\sum_{k=1}^{179} \cos k = 0$`,
    ],
  ],
  [
    "other readings",
    [
      "1/2x = 4, so x = 8",
      "1/2x = 4, so x = 1/8",
      "1 + 2 + ... + 64 = 127",
      "The gcd is (18, 12) = (18 - 12, 12) = (6, 0).",
    ],
  ],
  [
    "changes of unit",
    [
      "2t = 1, so t = 30 minutes.",
      "Area = 5 m × 4 m = 20 m",
      "4p = 1, so p = 25%.",
      "100c = 250, so c = 250 cents.",
    ],
  ],
  [
    "misprints that change nothing",
    ["2x + 4 = 10\n2x = 16\nx = 3", "$y = 2(t + 1) + t = 2t + 1 + t = 3t + 2$"],
  ],
  ["mistakes taken back", ["2x = 10, so x = 20. Wait, that is wrong."]],
  [
    "conditions that may disagree",
    ["The components give\n1 + t = 3\n2t = 5", r`$m/n = 3/5 \implies m + n = 8$`],
  ],
  [
    "changes of notation",
    [
      r`$2\theta = 90^\circ$, so $\theta = \pi/4$.`,
      "Here x is real and z is complex. $(x - 2) + (x + 1)i = 3i + 5$, so $x - 2 = 5$.",
    ],
  ],
  [
    "an equation that is not the last one",
    [
      r`We have $\frac{1}{a} + \frac{1}{b} = 7$ and $2ab + a + b = 9$. Rearranging gives $\frac{a + b}{ab} = 7$.`,
      "We have p + q = 9 and p - q = 1. Rearranging equation (1) gives p = 8 - q.",
      "So 2n + 1 = 7 or 2n + 1 = -7. Subtracting 1 from both sides of the first equation gives 2n = 5.",
    ],
  ],
  [
    "a new equation in several unknowns",
    [
      "Ann is three times as old as Bo, and $a = b + 8$.§To solve it, take Ann's age. In symbols, this is: $a = 3b$.",
      "So c + d = 30. We add the wheels of the cars and of the bikes:\n4c + 2d = 80",
      "So c + d = 30. Rewriting what the problem says of wheels:\n4c + 2d = 80",
      "So c + d = 30. Dividing the wheels by 2, we get: 2c + d = 40",
      "Take y = x^2. Shifting it right and expanding gives y = x^2 - 2x + 1.",
      "2u + 2v = 20\nu + v = 10\nu - v = 4",
    ],
  ],
  [
    "a list on one line",
    [r`The zeros are: - \( t = -4 \) - \( t = -1 \) - \( t = 6 \)`, "Pairs: * $2 + 3 = 5$ * $4 + 4 = 8$"],
  ],
  [
    "work done in stages",
    [
      r`\[ N = 6 \times 5 \times 4 \times 3 \] \[ N = 6 \times 5 = 30 \] \[ 30 \times 12 = 360 \]`,
      "Cost = 3 * 4 + 5 * 6\nCost = 5 * 6 = 30\n30 + 12 = 42",
    ],
  ],
  [
    "equations added in columns",
    [
      r`So $2a - b = 1$. Multiply it by 2: \[ 4a - 2b = 2 \] \[ + \quad a + 2b = 8 \] \[ \hline 5a = 10 \]`,
      r`\begin{align*} 3 + 4 &= 7 \\ + 1 + 1 &= 2 \\ \hline 4 + 5 &= 9 \end{align*}`,
      r`\begin{align*} 9 + 4 &= 13 \\ - \quad 1 + 1 &= 2 \end{align*}`,
      r`\begin{align*} 2 \cdot 5 = 1 + 2 \\ + 3 + 4 = 10 \end{align*}`,
    ],
  ],
  [
    "a mixed number that is partly in a formula",
    [r`So 5 $\frac{2}{6}$ = 5 $\frac{1}{3}$.`, r`Then 7 / 2 = 3 \(\frac{1}{2}\) cups.`],
  ],
  ["congruences", ["Work mod 7. Then 3x = 1, so x = 5."]],
  ["contradictions", ["Simplifying, x + 3 = x + 5, which is impossible.", "Check 4: $2 + 3 > 4 + 2$."]],
  ["functions by cases", ["Let $f(x) = x + 1$ if $x < 0$, and $f(x) = 2x$ otherwise.§So $f(3) = 6$."]],
  ["words that go on", ["So 3 * 4 is 2 more than 10.", "The remainder of 7 * 8 is 1.", "So 3/4 is 15."]],
])("no false alarm on %s", (_kind, texts) => {
  expect(texts.flatMap(refutations)).toEqual([]);
});

test("an inequality that is named by its place is not taken to follow from the last one", () => {
  const refuted = (lead) =>
    checkSolution("Find x.", ["We need $x/7 > 1/4$.", `${lead} $x/7 < 1/3$.`])
      .flat()
      .some(({ status }) => status === "refuted");
  expect([refuted("So"), refuted("So the second inequality gives")]).toEqual([true, false]);
});
