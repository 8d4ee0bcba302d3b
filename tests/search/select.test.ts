import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SelectionRule } from "../../src/core/solve-schema.js";
import { DEFAULT_TRUST } from "../../src/prm/recipe.js";
import { select } from "../../src/search/select.js";

const unflawed = { trust: 1, off_topic: false, first_refuted: null };
const marked = (answer, score = 0.9, more = {}) => ({
  answer,
  answer_marked: true,
  score,
  ...unflawed,
  ...more,
});
const unmarked = (answer, score = 0.9) => marked(answer, score, { answer_marked: false });
const times = (count, ballot) => Array(count).fill(ballot);
const winner = (ballots, rule) => ballots[select(ballots, rule).index].answer;

test.each([
  ["weighted", "2"],
  ["majority", "1"],
  ["best", "3"],
  ["hmr", "3"],
  ["wrf", "2"],
])("%s picks %s where frequency and score disagree", (rule, answer) => {
  const ballots = [
    ...times(4, marked("1", 0.2)),
    ...times(3, marked("2", 0.8)),
    marked("3", 0.95),
    marked("4"),
  ];
  expect(winner(ballots, rule)).toBe(answer);
});

test("by default a score breaks a tie, and no score overrules five samples with three", () => {
  const scored = (answer, score) => marked(answer, score, { trust: DEFAULT_TRUST });
  expect(winner([scored("1", 0.5), scored("2", 0.6)], "weighted")).toBe("2");
  expect(winner([...times(3, scored("1", 1)), ...times(5, scored("2", 0))], "weighted")).toBe("2");
});

test("where the PRM abstains, a proof overrules a majority, and a doubt about the topic or the answer only a tie", () => {
  const cast = (answer, more = {}) => marked(answer, 0.9, { trust: 0, ...more });
  const doubtful = cast("1", { off_topic: true, answer_marked: false });
  expect(winner([...times(2, cast("1", { first_refuted: 0 })), cast("2")], "weighted")).toBe("2");
  expect(winner([doubtful, cast("2")], "weighted")).toBe("2");
  expect(winner([...times(3, cast("2")), ...times(5, doubtful)], "weighted")).toBe("1");
});

test("hmr trusts the vote from half of the answers up", () => {
  expect(winner([marked("1", 0.1), marked("1", 0.1), marked("2"), marked("3")], "hmr")).toBe("1");
});

test("wrf goes by mean score where weighted goes by the sum", () => {
  const ballots = [...times(5, marked("1", 0.6)), ...times(3, marked("2", 0.9)), marked("3", 0.55)];
  expect([winner(ballots, "weighted"), winner(ballots, "wrf")]).toEqual(["1", "2"]);
});

describe.each(SelectionRule.options)("%s", (rule) => {
  test("five samples with no answer and two that say 7 give 7", () => {
    expect(winner([...times(5, unmarked(null, 1)), ...times(2, marked("7", 0))], rule)).toBe("7");
  });

  test("an unmarked answer loses a near tie, but not its better score", () => {
    expect(winner([unmarked("12", 0.85), marked("7", 0.8)], rule)).toBe("7");
    expect(winner([marked("7", 0.6), unmarked("12", 0.85)], rule)).toBe("12");
  });

  test("answers of equal value are one vote, and their best solution wins", () => {
    const ballots = [marked("3", 0.8), marked("0.5", 0.8), marked("\\dfrac12", 0.85), marked("1/2", 0.8)];
    expect(select(ballots, rule)).toMatchObject({
      index: 2,
      groups: [{ entries: { length: 3 } }, { answer: "3", entries: { length: 1 } }],
    });
  });

  test.each([null, 0, 0.1])("is a plain vote where every score is %s", (score) => {
    expect(winner([marked("1", score), ...times(3, marked("2", score))], rule)).toBe("2");
  });

  test("is a plain vote where the PRM abstains", () => {
    const abstained = { trust: 0 };
    expect(winner([marked("1", 1, abstained), ...times(2, marked("2", 0, abstained))], rule)).toBe("2");
  });

  test("prefers a scored solution to one that the PRM could not read", () => {
    expect(select([marked("7", null), marked("7", 0.2)], rule).index).toBe(1);
  });

  test("picks an answer whenever there is one", () => {
    const ballot = fc.record({
      trust: fc.constantFrom(0, DEFAULT_TRUST, 1),
      off_topic: fc.boolean(),
      first_refuted: fc.constantFrom(null, 0),
      answer: fc.constantFrom(null, "1", "2", "3"),
      answer_marked: fc.boolean(),
      score: fc.option(fc.double({ min: 0, max: 1, noNaN: true })),
    });
    const property = fc.property(fc.array(ballot, { minLength: 1 }), (ballots) => {
      const { index } = select(ballots, rule);
      expect(ballots[index].answer !== null).toBe(ballots.some(({ answer }) => answer !== null));
    });
    fc.assert(property, { seed: 1 });
  });
});

test("with no answer the best solution is chosen, and with no ballots none", () => {
  expect(select([unmarked(null, 0.2), unmarked(null, 0.4)], "weighted")).toEqual({
    index: 1,
    groups: [],
  });
  expect(select([], "weighted")).toBeNull();
});
