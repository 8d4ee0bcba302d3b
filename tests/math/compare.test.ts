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
  3 out of 5 | 3/5 | 0.6 | 6 out of 10
  3 out of 5 | 3
  Paris (France) | Paris
  x = 1 or y = 2 | y = 2 or x = 1
  18 | 18 eggs | 18 \text{ dollars} | \$18
  150 cm | 1.5 m | 1.5\,\mathrm{m} | 1.5 metres
  12 | 12 \text{ cm}^2 | 12 square centimeters
  60 | 60 mph | 60 miles per hour
  33 (42 minus 9) | 33 | 33 (42 - 9) | 33 \text{ (rolls)}
  3/8 (37.5%) | 3/8 | 0.375 \text{ (or } \frac38)
  \sqrt{5} \approx 2.236 | √5 | x = \sqrt5 ≈ 2.24
  \sqrt{5} \approx 2.236 | 2.236
  g(x) = 2x-1 \text{ for all } x | 2x - 1
  68 kJ | 68000 J | 68 \text{ kilojoules} | 6.8 \times 10^4\,\mathrm{J} | 68 kN m | 68kJ
  8.3 J/(mol K) | 8.3 \text{ J} \cdot \text{mol}^{-1} \text{K}^{-1} | 0.0083 kJ/K/mol
  2.5 million | \$2,500,000 | 2500000 people
  33 rolls | 33 rolls left | 33 in total | 33 roll
  x \ne 2 | (-\infty,2)\cup(2,\infty) | x < 2 \text{ or } x > 2 | 2x - 4 \neq 0
  x \ne \pm 1 | \mathbb{R} \setminus \{-1, 1\} | (-\infty,-1) \cup (-1,1) \cup (1,\infty)
  2<y<5 | (2,5) | y > 2, y < 5 | (2, 4) \cup [3, 5)
  x <= 4 | -x \ge -4 | 2x + 1 \le 9 | (-\infty, 4]
  |PQ| = 6 | 6
  a:b = 2:9 | 2:9
  a=1, b=4; a=3, b=2 | (1,4), (3,2) | a=3, b=2 \text{ or } a=1, b=4
  12,75 | 12.75 | 12{,}75
  3 hours 20 minutes | 200 min
  0,5 m | 50 cm
  (a) 4, (b) 9 | (a) 4; (b) 3^2 | 4, 9
  ('read', 'Is') | ("read","Is") | \texttt{('read', 'Is')}
  {'a': [1, None], 'b': 2.0} | {"b": 2, "a": [1, null]}
  'h=l\n9' | h=l\n9
  Henry is a sage, and Chloe is a sage | henry is a sage and chloe is a sage.
  HOW LONG AND HOW FAR | how long and how far
  02/04/2020 | 2020-02-04 | Feb 4, 2020 | 4.2.2020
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
  2 hours and 30 minutes | 2 h 30 min | 150 minutes
  5 Nm | 5 N m | 5~\mathrm{J}
  n^2 \text{ for all } n \ge 1 | n^2 | n^2 for every positive integer n | n^2, \forall n \in \mathbb{N}
`)("counts as one answer: %j", (group) => {
  for (const a of group) for (const b of group) expect(sameAnswer(a, b), `${a} and ${b}`).toBe(true);
});

it.each(rows`
  (1, 2) | (2, 1) | (1, 2, 3) | \{1, 2\}
  [0, 1) | [0, 1] | (0, 1] | (0, 1)
  0.333 | 0.334 | 1/3 | 0.33
  3.14 | \pi
  3 out of 5 | 3 out of 4
  Paris (France) | Paris (Texas)
  x = 1 and y = 2 | x = 1 or y = 2
  5 | -5 | 5i | 5x | 5\pi | 5m | \pm 5 | 5! | 5 or more | 5 dozen | 5 pi r
  10000000000000001 | 10000000000000000
  0.0000001 | 0.0000002 | 0
  68 kJ | 68 J | 68 mJ | 68 MJ | 68 kJ/mol | 68 kW | 68 km/h | 68 mph | \$68 | €68
  2 | 2 g h | 2 kT | 2 mv | 2 (x + 1) | 2 (mod 3) | 2 (or 3) | 2 (4)
  5 km north | 5 km south
  20 °C | 20 °F | 20 K
  \pi \approx 3.14 | 22/7 \approx 3.14
  x > 1 | y > 1 | -x > -1 | x^2 > 1 | x \ne 1
  x \ne 1 \text{ or } x \ne 2 | \mathbb{R}
  (a) 4, (b) 9 | (a) 9, (b) 4 | 9
  'ab' | 'AB' | 'ba' | 'ab ' | 'ab.' | ['ab'] | b'ab'
  '7' | 7 | [7] | (7,) | '07'
  [1, 2, 3] | (1, 2, 3) | [3, 2, 1]
  abc | cba
  RED HAT | HAT RED
  0 1 2 | 2 1 0 | 0
  02/04/2020 | 01/02/2020 | 04/02/2020
  10-20 | 30-40 | -10
  5 cm | 5 m | 5 kg | 5 cm^2
  25% | 0.25% | 2.5
  x = 3 | y = 3 | x > 3 | x \ge 3 | x < 3 | x \ne 3
  x + y = 3 | 3 | x - y = 3
  x + y < 2 | x + y > 2 | x + y \le 2
  x = 1, y = 2 | x = 2, y = 1
  x = 1, y = 2 | 2, 1
  1, 2 | 1 | 1, 2, 2 | 12
  A | B | AB | ABC
  east | seat | west
  4:30 am | 4:30 pm | 4:31
  101_2 | 101_3
  \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} | \begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix} | (1, 2, 3, 4)
  2^{2^{100}} | 2^{2^{101}}
  5 for each adult and 3 for each child | 5 for each adult and 4 for each child
  true for all even n | true for all odd n
  x for all x > 0 | x for all x < 0
  3 (remainder 2) | 3 (remainder 1)
  T, F, T | F, T, T | T T F
  A-B-C | A-C-B
  0xAB | 0xBA | 0
  5 Nm | 5 nm | 5 nM | 5 mM | 5 mm | 5 Ns | 5 ns | 5 Gb | 5 GB | 5 furlongs
  \$5 per hour | \$5 per day
  2 m and 3 m | 5 m
  ~p | p
  2,5 | 5,2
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
