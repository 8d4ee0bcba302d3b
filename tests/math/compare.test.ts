import fc from "fast-check";
import { expect, it } from "vitest";
import { sameAnswer } from "../../src/math/answers/compare.js";

/** Answers parted by " | ", with LaTeX's backslashes as written. */
const rows = ({ raw }) =>
  raw[0]
    .trim()
    .split("\n")
    .map((row) => [row.trim().split(" | ")]);

it.each(rows`
  0.5 | 1/2 | \dfrac12 | $\frac{1}{2}$ | .50 | 50\% | 1:2
  1,000 | 1000 | 1{,}000 | 1,\!000 | 1 000 | 10^3 | \$1,000.00 | 1 thousand
  x = 3 | 3 | 3 = x | three | **3** | x = 1 + 2 = 3
  (B) | B | \text{(B)} | \textbf{(B) } 12 | option B | (b)
  AC | A, C | (C), (A) | A and C | \text{A,C}
  2\sqrt2 | \sqrt{8} | 2√2 | sqrt(8) | 2.828427
  1\frac{1}{2} | 1 1/2 | 1.5
  1/3 | 0.\overline{3} | 0.333333
  25% | 25 | 25 percent
  18 | 18 eggs | 18 \text{ dollars} | \$18
  150 cm | 1.5 m | 1.5\,\mathrm{m} | 1.5 metres
  12 | 12 \text{ cm}^2 | 12 square centimeters
  60 | 60 km/h | 60 miles per hour
  30^\circ | 30 | 30° | 30 degrees
  30^{\circ} | \frac{\pi}{6}
  (x+1)^2 | x^2 + 2x + 1 | f(x) = 1 + 2x + x^2
  \sin{T} = 0.6 | \frac35
  f(9) = 33 | 33
  2xy | 2 y x
  y = 2x + 1 | 2x - y + 1 = 0 | 2y = 4x + 2
  x + y < 2 | 4 > 2x + 2y
  3 - 4i | -4i + 3 | (2 - i)^2
  (1, 2) | \left( 1, \frac{4}{2} \right) | (x, y) = (1,2) | \begin{pmatrix} 1 \\ 2 \end{pmatrix} | \langle 1, 2 \rangle
  (1, 2) | x = 1, y = 2
  (5,100) | (5, 100)
  \{1, 2\} | 2, 1 | 1 and 2 | x = 2 \text{ or } x = 1 | $1$,$2$
  1,10,100 | 100, 10, 1
  1,000, 2,000 | 2000 and 1000
  (1,2),(3,4) | \{(3, 4), (1, 2)\}
  1 \pm \sqrt{2} | 1 - \sqrt2, 1 + \sqrt2 | x = 1 ± √2
  \{0, \pm 1\} | -1, 0, 1
  [0, 1) | 0 \le x < 1 | 1 > x \geq 0 | x \in [0,1) | \{x \mid 0 \le x < 1\}
  (-\infty, 0) \cup [2, \infty) | [2, +∞) U (-inf, 0) | x < 0 \text{ or } x \ge 2
  \mathbb{R} | (-\infty, \infty) | all real numbers
  \emptyset | \{\}
  \begin{pmatrix} 1 & 1/2 \\ 0 & 2 \end{pmatrix} | \begin{bmatrix}1&0.5\\0&2\\\end{bmatrix} | [[1, 0.5], [0, 2]]
  \text{East} | east | East.
  4:30 \text{ p.m.} | 4:30 PM | 16:30 | 4:30
  5:12 | \frac{5}{12}
  101_2 | 101_{2} | 5
  101_2 | 101
  2^{2^{100}} | 2^{ 2^{100} } | 2^(2^100)
`)("counts as one answer: %j", (group) => {
  for (const a of group) for (const b of group) expect(sameAnswer(a, b), `${a} and ${b}`).toBe(true);
});

it.each(rows`
  (1, 2) | (2, 1) | (1, 2, 3) | \{1, 2\}
  [0, 1) | [0, 1] | (0, 1] | (0, 1)
  0.333 | 0.334 | 1/3 | 0.33
  3.14 | \pi
  5 | -5 | 5i | 5x | 5\pi | 5m | \pm 5 | 5! | 5 or more | 5 dozen | 5 pi r
  10000000000000001 | 10000000000000000
  0.0000001 | 0.0000002 | 0
  5 cm | 5 m | 5 kg | 5 cm^2
  25% | 0.25% | 2.5
  x = 3 | y = 3 | x > 3 | x \ge 3 | x < 3 | x \ne 3
  x + y = 3 | 3 | x - y = 3
  x + y < 2 | x + y > 2 | x + y \le 2
  x = 1, y = 2 | x = 2, y = 1
  1, 2 | 1 | 1, 2, 2 | 12
  A | B | AB | ABC
  east | seat | west
  4:30 am | 4:30 pm | 4:31
  101_2 | 101_3
  \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} | \begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix} | (1, 2, 3, 4)
  2^{2^{100}} | 2^{2^{101}}
`)("tells apart %j", (group) => {
  for (const a of group) for (const b of group) expect(sameAnswer(a, b), `${a} and ${b}`).toBe(a === b);
});

it("is symmetric, and never throws, on any text", () => {
  const piece = fc.constantFrom(
    ..."1 2 0 x A , ( ) [ ] { } = < ± ∪ % : ^ / - ! cm \\frac \\text{ \\\\ $".split(" "),
    " ",
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
  const check = (a, b) => sameAnswer(a, b) === sameAnswer(b, a) && sameAnswer(a, ` ${a} `);
  fc.assert(fc.property(text, text, check), { seed: 1, numRuns: 2_000 });
});

it("survives deep nesting and many signs", () => {
  expect(sameAnswer(`${"(1,".repeat(400)}1${")".repeat(400)}`, "1")).toBe(false);
  expect(sameAnswer("±1".repeat(900), "1")).toBe(false);
});
