import { expect, it } from "vitest";
import { logit, sigmoid } from "../../src/core/numbers.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { never, pens } from "../support/prm.js";

function verify(request, scores, head = undefined) {
  const seen = [];
  const score = async (sent) => {
    seen.push(sent);
    return { scores, usage: { prm_tokens: 1, cached_tokens: 0 } };
  };
  const verifier = new StepVerifier({
    id: "fixed@1",
    threshold: 0.5,
    aggregate: "min",
    head,
    scorer: { score },
  });
  return verifier
    .verify({ problem: pens.problem, ...request }, never)
    .then((result) => ({ ...result, seen }));
}

const sound = ["3 * 12 = 36 pens.", "36 - 5 = 31. The answer is 31."];

it("caps a refuted step, and never lifts a verified one", async () => {
  expect(await verify(pens, [0.9, 0.2])).toMatchObject({
    verdict: "refuted",
    score: 0.01,
    first_error: 0,
    first_refuted: 0,
    answer: "33",
    steps: [
      {
        score: 0.01,
        model_score: 0.9,
        checks: [{ status: "refuted", claim: "3 * 12 = 38", expected: "36" }],
      },
      { score: 0.2, model_score: 0.2, checks: [{ status: "verified" }] },
    ],
  });
});

it("keeps a guess apart from a proof", async () => {
  const doubted = await verify({ steps: sound }, [0.9, 0.4]);
  expect(doubted).toMatchObject({ verdict: "suspect", first_error: 1, first_refuted: null });
  const passed = await verify({ steps: sound }, [0.9, 0.5]);
  expect(passed).toMatchObject({ verdict: "no_error_found", first_error: null });
});

it.each([
  ["min", 0.6],
  ["last", 0.8],
  ["product", 0.48],
  ["mean", 0.7],
])("aggregates by %s", async (aggregate, score) => {
  expect((await verify({ steps: sound, aggregate }, [0.6, 0.8])).score).toBeCloseTo(score);
});

it("lowers the score of work with no answer, unless it is partial", async () => {
  const steps = ["Let us think about the pens."];
  const whole = await verify({ steps, reference: "31" }, [0.9]);
  expect(whole).toMatchObject({ verdict: "incomplete", answer: null, answer_correct: false });
  expect(whole.score).toBeLessThan(0.1);
  expect(await verify({ steps, partial: true }, [0.9])).toMatchObject({
    verdict: "no_error_found",
    score: 0.9,
  });
});

it("under `raw`, neither caps, normalises nor penalises", async () => {
  const steps = [" 3 * 12 = 38\r\n", "So what now?"];
  const result = await verify({ steps, raw: true }, [0.9, 0.8]);
  expect(result).toMatchObject({ score: 0.8, first_refuted: null, seen: [{ steps }] });
});

it("scores a step the same with a BOM, CRLF or trailing spaces, and returns it as sent", async () => {
  const sent = "\uFEFFa  \r\nb ";
  expect(await verify({ steps: [sent] }, [0.9])).toMatchObject({
    steps: [{ text: sent }],
    seen: [{ steps: ["a\nb"] }],
  });
});

it.each([
  ["31", true],
  [31, true],
  ["\\boxed{\\frac{62}{2}}", true],
  ["#### 31", true],
  ["33", false],
])("compares the answer with the reference %j by value", async (reference, correct) => {
  expect((await verify({ steps: sound, reference }, [0.9, 0.9])).answer_correct).toBe(correct);
});

it("places the steps of a text in code points, and skips reasoning unless asked", async () => {
  const solution = "<think>\nHmm 🙂.\n</think>\n\nSo 1 + 1 = 2.";
  const [step] = (await verify({ solution }, [0.9])).steps;
  expect([...solution].slice(step.start, step.end).join("")).toBe("So 1 + 1 = 2.");
  expect((await verify({ solution, think: "score" }, [0.9, 0.9])).steps).toHaveLength(2);
  await expect(verify({ solution: "<think>Hmm.</think>" }, [])).rejects.toMatchObject({ param: "solution" });
});

it("never passes on fewer scores than steps", async () => {
  await expect(verify({ steps: sound }, [0.9])).rejects.toThrow("1 scores for 2 steps");
});

it("weighs a step's evidence with the network's score, where the model has a head", async () => {
  const head = { bias: 1, network: 2, weights: { refuted: -3, position: 0.5 } };
  const { steps } = await verify(pens, [sigmoid(0.25), sigmoid(-1)], head);
  expect(steps.map((step) => logit(step.model_score))).toEqual([
    expect.closeTo(1 + 0.5 - 3),
    expect.closeTo(1 - 2 + 0.5 * Math.log(2)),
  ]);
});

it("reads LaTeX whose backslashes were not doubled in JSON", async () => {
  const steps = JSON.parse(String.raw`["3 \times 4 = 13, so \boxed{\frac{1}{2}}"]`);
  expect(await verify({ steps }, [0.9])).toMatchObject({ answer: "\\frac{1}{2}", first_refuted: 0 });
});

it("does not split a solution at a swallowed \\right, and cuts a pile of accents", async () => {
  const solution = `So \\left(1 + 2\right) = 3, x${"\u0323\u0301".repeat(100_000)}`;
  const [{ steps }] = (await verify({ solution }, [0.9])).seen;
  expect(steps).toEqual([expect.stringMatching(/^So \\left\(1 \+ 2\\right\) = 3, x\p{M}{30}$/u)]);
});
