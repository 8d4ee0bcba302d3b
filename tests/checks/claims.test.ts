import { describe, expect, it } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const checks = (step, problem = "") =>
  checkSolution(problem, [step])
    .flat()
    .filter(({ kind }) => !["arithmetic", "equation", "system"].includes(kind));
const refutations = (step, problem = "") =>
  checks(step, problem).filter(({ status }) => status === "refuted");

// A false claim, a true one of the same form, the kind of both, and what the first should have said.
const pairs = [
  [
    "Since 50 is divisible by 7, stop.",
    "Since 49 is divisible by 7, stop.",
    "divisibility",
    "50 leaves remainder 1 on division by 7",
  ],
  [
    "So $m = 6(7) = 42$, which is not a multiple of 3.",
    "So $m = 44$, which is not a multiple of 3.",
    "divisibility",
    "42 leaves remainder 0 on division by 3",
  ],
  [
    "35 is not divisible by 2, 3 or 5.",
    "49 is not divisible by 2, 3 or 5.",
    "divisibility",
    "35 leaves remainder 0 on division by 5",
  ],
  [
    "Thus $7 \\mid 2^{9001} - 1$.",
    "Thus $7 \\mid 2^{9000} - 1$.",
    "divisibility",
    "2^{9001} - 1 leaves remainder 1 on division by 7",
  ],
  [
    "6 does not divide 42.",
    "6 does not divide 44.",
    "divisibility",
    "42 leaves remainder 0 on division by 6",
  ],
  ["8 is a factor of 60.", "6 is a factor of 60.", "divisibility", "60 leaves remainder 4 on division by 8"],
  ["Note that \\(91\\) is a prime number.", "Note that \\(97\\) is a prime number.", "prime", "91 = 7 × 13"],
  ["Both 53 and 57 are prime.", "Both 53 and 59 are prime.", "prime", "57 = 3 × 19"],
  ["101 is composite.", "111 is composite.", "prime", "101 is prime"],
  [
    "The prime factorization of 360 is $2^2 \\cdot 3^2 \\cdot 5$.",
    "The prime factorization of 360 is $2^3 \\cdot 3^2 \\cdot 5$.",
    "factorisation",
    "2^3 × 3^2 × 5",
  ],
  ["Hence 38 is odd.", "Hence 38 is even.", "parity", "38 is even"],
  ["200 is a perfect square.", "216 is a perfect cube.", "power", "14^2 < 200 < 15^2"],
  ["96 is a power of 2.", "128 is a power of 2.", "power", "2^6 < 96 < 2^7"],
  ["The greatest common divisor of 84 and 60 is 6.", "The GCD of 84 and 60 is 12.", "gcd", "12"],
  ["The least common multiple (LCM) of 4, 6, and 10 is 120.", "LCM of 4, 6, and 10 = 60", "lcm", "60"],
  [
    "51 and 85 are relatively prime.",
    "51 and 86 have no common factors other than 1.",
    "gcd",
    "gcd(51, 85) = 17",
  ],
  [
    "The remainder when 100 is divided by 7 is 3.",
    "The remainder when 100 is divided by 7 is 2.",
    "remainder",
    "2",
  ],
  [
    "58 divided by 9 is 6 with a remainder of 3.",
    "58 divided by 9 leaves a remainder of 4.",
    "remainder",
    "4",
  ],
  [
    "\\[3^{100000} \\equiv 2 \\pmod{7}\\]",
    "\\[3^{100000} \\equiv 4 \\pmod{7}\\]",
    "congruence",
    "3^{100000} ≡ 4 (mod 7)",
  ],
  ["x ≡ 5^2 ≡ 25 ≡ 4 (mod 11)", "x ≡ 5^2 ≡ 25 ≡ -8 (mod 11)", "congruence", "25 ≡ 3 (mod 11)"],
  ["So $47 \\bmod 6 = 4$.", "So $47 \\bmod 6 = 5$.", "congruence", "47 ≡ 5 (mod 6)"],
  ["$5^{-1} \\equiv 4 \\pmod{13}$", "$5^{-1} \\equiv 8 \\pmod{13}$", "congruence", "5^{-1} ≡ 8 (mod 13)"],
  ["The units digit of $7^{2222}$ is 3.", "The tens digit of $7^{2222}$ is 4.", "digits", "9"],
  ["1024 is a three-digit number.", "1024 is a 4-digit number.", "digits", "1024 has 4 digits"],
  ["50 in base 3 is 1221.", "The base-3 representation of 50 is $1212_3$.", "base", "1212"],
  ["We get $30 = 123_4$.", "We get $30 = 132_4$.", "base", "30 = 132_4"],
  [
    "The sum of the odd integers from 1 to 19 is 110.",
    "The sum of the divisors of 12 is 28.",
    "aggregate",
    "100",
  ],
  [
    "The divisors of 18 are 1, 2, 3, 6 and 18.",
    "The divisors of 18 are 1,2,3,6,9,18.",
    "list",
    "9 is missing",
  ],
  [
    "The primes between 40 and 55 are 41, 43, 47, 51 and 53.",
    "The primes between 41 and 55 are 43, 47 and 53.",
    "list",
    "51 is not one of them",
  ],
  ["There are 12 two-digit multiples of 7.", "There are 25 primes less than 100.", "count", "13"],
  [
    "The largest prime factor of 1001 is 11.",
    "The smallest three-digit multiple of 17 is 102.",
    "extreme",
    "13",
  ],
  [
    "Because $\\sqrt{10}$ is less than 3, it fits.",
    "Because $\\sqrt{10}$ is less than 4, it fits.",
    "comparison",
    "3.16227766 > 3",
  ],
  [
    "Solving, we get $n = 14$. Thus, the value of $n$ is $\\boxed{41}$.",
    "Solving, we get $n = 14$. Thus $n = \\boxed{14}$.",
    "answer",
    "14",
  ],
];

describe("claims about numbers", () => {
  it.each(pairs)("refutes %s", (wrong, _right, kind, expected) => {
    expect(checks(wrong)).toMatchObject([{ kind, status: "refuted", expected }]);
  });

  it.each(pairs.map(([, right, kind]) => [right, kind]))("verifies %s", (right, kind) => {
    expect(checks(right)).toMatchObject([{ kind, status: "verified" }]);
  });

  it("quotes the claim without its delimiters", () => {
    expect(checks("We see that \\(2^5 = 32\\) is divisible by $3$, so we stop.")[0].claim).toBe(
      "2^5 = 32 is divisible by 3",
    );
    expect(checks("So 17 ≡ 3 (mod 5).")[0].claim).toBe("17 ≡ 3 (mod 5)");
    expect(checks("So $17 \\equiv 3 \\pmod{5}$.")[0].claim).toBe("17 \\equiv 3 \\pmod{5}");
  });

  it("holds a box to the step before it, and blames only the box", () => {
    const steps = [
      "So the number of red tiles is 18.",
      "Therefore, the number of red tiles is $\\boxed{16}$.",
      "$\\boxed{16}$",
    ];
    expect(checkSolution("", steps).map((found) => found.map(({ status }) => status))).toEqual([
      [],
      ["refuted"],
      [],
    ]);
  });
});

describe("what is left alone", () => {
  it.each([
    "Is 91 prime? Let us see whether 91 is prime.",
    "Suppose 91 is prime.",
    "If 10 is divisible by 4, we are done.",
    "Then 10 is divisible by 4, a contradiction.",
    "We need to check that 10 is divisible by 4.",
    "The sum of 3 and 5 is even.",
    "The product of 2, 3, 5 is even.",
    "The square root of 10 is less than 4.",
    "Any number divisible by 6 is divisible by 4 only at times.",
    "x + 3 is even.",
    "Of these, 1 is prime, and two are composite.",
    "2 and 4 are not both prime.",
    "10 is not divisible by 2 and 3.",
    "2 is a perfect square modulo 7.",
    "90 is less than 2 hours.",
    "12 is divisible by 3 (3 × 4).",
    "This gives 1 ≡ 0 (mod 3).",
    "7 mod 3 + 1 = 2",
    "Hence $5 \\mid 2$.",
    "Trying k = 3 gives 3 * 3 ≡ 1 (mod 7).",
    "The prime factorization of 1000 is 10^3, which we break down further.",
    "The factors of 35 are 5 and 7.",
    "The factors of 12 are 1, 2, 3, and so on.",
    "The factors of 12 are 1, 2, ..., 12.",
    "Among them, the divisors of 36 are 4 and 12.",
    "There are 6 factors of 5.",
    "There are 8 divisors of 6.",
    "There are 17 numbers from 1 to 100 that are multiples of 3, but not of 2.",
    "The smallest prime is 3.",
    "The units digit of 8 * 12 = 96, so it ends in 6.",
    "101 in base 2 is 5.",
    "So x = 2 or x = -5. Thus x = \\boxed{2}.",
    "The probability is 1/84. So the answer is \\boxed{85}.",
  ])("%s", (step) => {
    expect(refutations(step)).toEqual([]);
  });

  it.each([
    ["All numerals are in base 3.", "11 is even."],
    ["Work modulo 5.", "The sum of the divisors of 6 is 2."],
    ["Tom says: 91 is prime. Is he right?", "Tom's words: 91 is prime."],
  ])("after the problem says: %s", (problem, step) => {
    expect(refutations(step)).toHaveLength(1);
    expect(refutations(step, problem)).toEqual([]);
  });
});
