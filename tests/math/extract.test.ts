import { describe, expect, it } from "vitest";
import { extractAnswer, readReference } from "../../src/math/answers/extract.js";
import { splitSteps } from "../../src/math/steps/split.js";

const answerOf = (solution) => extractAnswer(splitSteps(solution).map((step) => step.text));

describe("extractAnswer", () => {
  it.each([
    ["#### 18", "18"],
    ["A: 18", "18"],
    ["Answer: 18", "18"],
    ["**Answer:** 18 eggs in 2 days", "18"],
    ["The answer is **$18.00**.", "18"],
    ["The answer is: 18. That took 3 steps.", "18"],
    ["# Answer\n\n18", "18"],
    ["#### Final Answer\n18", "18"],
    ["**Final Answer**\n\nIn 2 days she makes **$18** from 9 eggs.", "18"],
    ["Answer: In 2 days she makes $18.", "18"],
    ["<answer>18</answer>", "18"],
    ["<ANSWER>3</ANSWER>", "3"],
    ['{"answer": "18"}', "18"],
    ["The answer is 2 * 9 = 18.", "18"],
    ["The answer is 2 boxes * 9 eggs = 18 eggs.", "18"],
    ["The final answer is:\n\n\\[\n\\frac{1}{2}\n\\]", "\\frac{1}{2}"],
    ["The answer is $\\boxed{\\frac{1}{2}}$. I hope it is right.", "\\frac{1}{2}"],
    ["So $\\boxed{\\{1, 2\\}}$ after 3 tries.", "\\{1, 2\\}"],
    ["$\\boxed 5$", "5"],
    ["$\\boxed{1}$, $\\boxed{2}$ and $\\boxed{3}$", "1, 2, 3"],
    ["First $\\boxed{17}$.\n\nNo: the answer is 18.", "18"],
    ["The answer is 17.\n\nNo, it is $\\boxed{18}$.", "18"],
    ["$\\boxed{18}$\n\nSo the answer is correct, and the answer is not 17.", "18"],
    ["$\\boxed{18}$\n\nPut it in \\boxed{}.", "18"],
    ["The answer is x = 2 or x = -3.", "x = 2, x = -3"],
    ["The answer is $y = 2x + 1$.", "y = 2x + 1"],
    ["The answer is (1, 2).", "(1, 2)"],
    ["The answer is 2 sqrt(3).", "2 sqrt(3)"],
    ["The answer is 1.5 million.", "1.5 million"],
    ["The answer is 4:30 pm.", "4:30 pm"],
    ["The answer is 1,000.", "1,000"],
    ["The answer is n + 1.", "n + 1"],
    ["The correct option is (B) 12.", "(B)"],
    ["The answers are A and C.", "A and C"],
    ["The answer is Tuesday.", "Tuesday"],
    ["Answer: no", "no"],
    ["The answer is yes, since 3 > 2.", "yes"],
    ["The answer is B because 3 > 2.", "B"],
    ["The answer is 18, 2 more than before.", "18"],
    ["The answer is 1/2 or 0.5.", "1/2"],
    ["$\\boxed{1/2}$ or $\\boxed{0.5}$", "1/2"],
    ["The answer is *18*.", "18"],
    ["The answer is __18__.", "18"],
    ["The answer is 18!", "18"],
    ["The answer is $18!$.", "18!"],
    ["Final answer - 18", "18"],
    ["The best answer is C.", "C"],
    ["The answer is negative 5.", "-5"],
    ["The answer is **5 cm**.", "5 cm"],
    ["The answer is 24 feet^3.", "24 feet^3"],
    ["The answer is 18 dollars.", "18"],
    ["The answer is 18 in total.", "18"],
    ["The answer is 60 miles per hour.", "60"],
    ["The\u00A0answer is\u202F18.", "18"],
    ["The answer is 18.<|im_end|>", "18"],
    ["The answer is <|begin_of_box|>18<|end_of_box|>.</s>", "18"],
    ["\\boxed{18}\n\nLet's verify the answer: 18 / 2 = 9.", "18"],
    ["\\boxed{18}\n\nSo the answer is positive.", "18"],
  ])("reads the marked answer of %j", (ending, text) => {
    expect(answerOf(`She has 9 eggs.\n\n${ending}`)).toEqual({ text, marked: true });
  });

  it.each([
    ["So she makes 9 * 2 = $18 a day.", "18"],
    ["She makes 9*2=<<9*2=18>>18 dollars", "18"],
    ["It costs $5 and then $1,250.50.", "1,250.50"],
    ["Thus $r = \\sqrt{20} = 2\\sqrt{5}.$", "2\\sqrt{5}"],
    ["So -3/4 is the value of $x$.", "-3/4"],
    ["Hence $a + b = 7$.", "7"],
    ["The line is $y = 2x$.", "y = 2x"],
    ["That is 25% (or so).", "25%"],
    ["She has 18.\n<|eot_id|>", "18"],
    ["No, she cannot.", "No"],
    ["A: 3 pens\n= 6 halves", "6"],
    ["#### 2. Add them\n3 + 4 = 7", "7"],
  ])("falls back on the last expression of %j", (ending, text) => {
    expect(answerOf(`She has 9 eggs.\n\n${ending}`)).toEqual({ text, marked: false });
  });

  it.each([
    "",
    "\\boxed{}",
    "The answer is $\\boxed{ }$.",
    "The answer is",
    "I cannot tell.",
    "No idea.",
    "<think>\\boxed{5}",
  ])("finds none in %j", (solution) => expect(answerOf(solution)).toBeNull());

  it("reads an answer in the step after its mark", () => {
    expect(extractAnswer(["The answer is:", "18"])).toEqual({ text: "18", marked: true });
  });
});

it.each([
  [" 18\n", "18"],
  ["\\boxed{18}", "18"],
  ["She has 9.\nTwice 9 is 18.\n#### 18", "18"],
  ["She has 18 eggs.", "18"],
  ["(B)", "(B)"],
  ["- 5", "- 5"],
  ["$1$ or $2$", "$1$ or $2$"],
  ["\\text{odd}", "\\text{odd}"],
])("reads the reference %j", (reference, answer) => {
  expect(readReference(reference)).toBe(answer);
});

it.each(["The area is 24 cm^2.", "So the area is 4 * 6 = 24 cm^{2}.", "The answer is 24 feet^3 of sand."])(
  "does not take a unit's power for the answer in %j",
  (step) => {
    expect(extractAnswer([step])?.text).toBe("24");
  },
);
