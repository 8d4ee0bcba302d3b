import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FakeSolver, replay } from "../support/fakes.js";
import { never, openOnCpu } from "../support/prm.js";
import { search } from "./harness.js";

// What the defaults promise, with the bundled PRM.

let verifier;
beforeAll(async () => {
  verifier = await openOnCpu();
});
afterAll(() => verifier.close());

const ROLLS = "7 trays hold 6 rolls each. 9 are sold. How many are left?";
const RIGHT = "7 * 6 = 42 rolls.\n\n42 - 9 = 33 are left.\n\n\\boxed{33}";
const WRONG = "3 * 12 = 38 rolls.\n\n38 - 9 = 29 are left.\n\n\\boxed{29}";
const verify = (problem, solution, more = {}) => verifier.verify({ problem, solution, ...more }, never);
const choose = (problem, candidates) => search({ problem, candidates }, new FakeSolver(replay("")), verifier);

describe("the PRM", () => {
  test("abstains on a follow-up, whose givens it is not shown", async () => {
    const found = await verify(ROLLS, RIGHT, { isFollowUp: true });
    expect(found).toMatchObject({ abstained: true, trust: 0 });
  });

  test.each([
    ROLLS,
    "Let $f(x) = x^2 - 4x + 7$. Find the least value of $f$.",
    "Nora bakes 24 muffins and gives a third to her neighbour. She eats 2. How many muffins does she have left?",
  ])("judges %j", async (problem) => {
    expect(await verify(problem, RIGHT)).toMatchObject({
      abstained: false,
      trust: expect.toSatisfy(Boolean),
    });
  });

  test.each([
    "A deposit of $2,000 earns 3% interest compounded yearly. What is the balance after 4 years?",
    "What does `[1, 2, 3].map((x) => x * x)` return in JavaScript?",
    "What mass of CO2 forms when 3 mol of carbon burns?",
    "A 9 V battery drives 3 mA through a resistor. What is its resistance?",
    "Siete bandejas tienen 6 panes cada una. Se venden 9. ¿Cuántos quedan?",
    "Which gland secretes adrenaline? (A) Thyroid (B) Adrenal (C) Pineal",
  ])("abstains on %j", async (problem) => {
    const doubted = "I assume that it is probably 17.\n\nThe answer is 17.";
    const { steps, threshold, ...rest } = await verify(problem, doubted, { partial: true });
    expect(rest).toMatchObject({ abstained: true, trust: 0, verdict: "no_error_found", first_error: null });
    expect(steps[0].score).toBeLessThan(threshold);
    expect(await verify(problem, doubted, { raw: true })).toMatchObject({ abstained: false, first_error: 0 });
  });

  test("leaves proofs standing where it abstains", async () => {
    const found = await verify(
      "My mortgage is $1,200 a month. What do I pay the bank a year?",
      "12 * 1200 = 14200.",
    );
    expect(found).toMatchObject({ abstained: true, verdict: "refuted", first_error: 0, first_refuted: 0 });
  });
});

describe("a slip", () => {
  const problem = "What is 17 × 23?";

  test("that the writer corrects refutes its claim and not the solution, which keeps its vote", async () => {
    const corrected = "17 × 23 = 381.\n\nWait, that is wrong: 340 + 51 = 391.\n\n\\boxed{391}";
    const { steps, first_refuted } = await verify(problem, corrected);
    expect([first_refuted, steps[0].checks]).toMatchObject([null, [{ status: "refuted", corrected: true }]]);
    expect((await choose(problem, ["It is \\boxed{381}.", corrected, corrected])).answer).toBe("391");
  });

  test.each([
    "17 × 23 = 381.\n\nSorry, that should be 391, not 381.",
    "100 / 3 = 31.33.\n\nOops, I mean 33.33.",
    "2 + 3 * 2 = 9.\n\nNo: it is 8.",
    "17 × 24 = 418.\n\nWait, I misread the question. 17 × 23 = 391.",
    "5x - 3 = 12, so x = 9.\n\nWait, that is wrong: 5x = 15, so x = 3.",
    "-2x > -6, so x > 3.\n\nOops, the sign turns: x < 3.",
    "Expanding, (x + 3)^2 = x^2 + 9.\n\nOops, I forgot the middle term: x^2 + 6x + 9.",
  ])("is corrected in %j", async (solution) => {
    const { steps, first_refuted } = await verify(problem, solution);
    expect([first_refuted, steps[0].checks]).toMatchObject([null, [{ status: "refuted", corrected: true }]]);
  });

  test.each([
    "17 × 23 = 381, so 380 are left.\n\nWait, 1 + 1 = 2.\n\n\\boxed{380}",
    "5x - 3 = 12, so x = 9.\n\nWait, 12 + 3 = 15.\n\n\\boxed{9}",
    "Expanding, (x + 3)^2 = x^2 + 9.\n\nWait, 3^2 = 9.\n\n\\boxed{x^{2}+9}",
    "17 × 23 = 381.\n\nBy trial and error, 5 × 4 = 20.",
  ])("stands in %j", async (solution) => {
    expect((await verify(problem, solution)).first_refuted).toBe(0);
  });

  test.each(["Wait, that may be wrong.", "Some say 391, but it is 381.", "Wait, 17 × 20 = 340."])(
    "is not corrected by %j",
    async (later) => {
      expect((await verify(problem, `17 × 23 = 381.\n\n${later}\n\n\\boxed{381}`)).verdict).toBe("refuted");
    },
  );
});

describe("the default choice", () => {
  test("follows a majority that the PRM scores lower", async () => {
    const problem = "$100 grows to $200 in 5 years. What is the yearly rate?";
    const right = "The rate is 2^(1/5) - 1 = 0.1487.\n\nThe answer is 14.87%.";
    const wrong = "It gains 200 - 100 = 100.\n\nThat is 100 / 5 = 20 a year.\n\nThe answer is 20%.";
    expect((await choose(problem, [wrong, wrong, ...Array(6).fill(right)])).answer).toBe("14.87%");
  });

  test.each([
    ["after", (padding) => WRONG.replace("\n\n", `\n\n${padding}`)],
    ["before", (padding) => padding + WRONG],
  ])("sees a refutation with padding %s it, past all that the PRM reads", async (_, pad) => {
    const padded = pad("We look at the rolls on the trays once more, and with care.\n\n".repeat(3_000));
    expect((await choose(ROLLS, [padded, padded, RIGHT])).answer).toBe("33");
    expect(await choose(ROLLS, [padded])).toMatchObject({ score: null, verdict: "refuted" });
  });
});
