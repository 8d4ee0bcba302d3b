import { describe, expect, it } from "vitest";
import { extractAnswer, readReference } from "../../src/math/answers/extract.js";
import { splitSteps } from "../../src/math/steps/split.js";

const answerOf = (solution) => extractAnswer(splitSteps(solution).map((step) => step.text));

describe("extractAnswer", () => {
  it.each([
    ["#### 18", "18"],
    ["A: 18", "18"],
    ["The answer is 3 out of 5.", "3 out of 5"],
    ["The answer is Paris (Texas).", "Paris (Texas)"],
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
    ["The answer is 60 miles per hour.", "60 miles per hour"],
    ["The answer is about 68 kJ.", "68 kJ"],
    ["The answer is 33 (42 minus 9).", "33"],
    ["The answer is **33** (42 minus 9).", "33"],
    ["The answer is 3/8 (37.5%).", "3/8"],
    ["The answer is $\\sqrt{5} \\approx 2.236$.", "\\sqrt{5} \\approx 2.236"],
    ["The answer is $g(x) = 2x-1$ for all $x$.", "g(x) = 2x-1"],
    ["The answer is 2<y<5.", "2<y<5"],
    ["The answer is x <= 4.", "x <= 4"],
    ["The answer is |PQ| = 6.", "6"],
    ["The answer is a:b = 2:9.", "a:b = 2:9"],
    ["The answer is a=1, b=4; a=3, b=2.", "a=1, b=4, a=3, b=2"],
    ["Die Antwort ist 12,75.", "12,75"],
    ["The answer is March 4, 2021.", "March 4, 2021"],
    ["So <|begin_of_box|>33<|end_of_box|> of the 42.", "33"],
    ["#### 33\n\nQuestion: A van has 4 rows of 5.\n#### 20", "33"],
    ["The answer is 33.\nQ: A van has 4 rows of 5.\nA: The answer is 20.", "33"],
    ["#### 33<|endoftext|>A van has 4 rows of 5.\n#### 20", "33"],
    ["#### 33\n<|im_start|>user\nA van has 4 rows of 5.\n#### 20", "33"],
    ["Question: How many in all?\nAnswer: 42\nQuestion: And left?\nAnswer: 33", "33"],
    ["The answer is (C).\n\nNow all the answers:\nThe answer is (B).", "(C)"],
    ["The answer is (C).\n\nThat ignores friction.\nThe answer is (B).", "(B)"],
    ["The most likely answer is (H).", "(H)"],
    ["Answer: ('read', 'Is')", "('read', 'Is')"],
    ["Answer: 'ykdfhp'", "'ykdfhp'"],
    ["The answer is `{'a': 1}`, as no key is lost.", "{'a': 1}"],
    ["Answer:\n```python\n[[3, False], []]\n```", "[[3, False], []]"],
    ["Answer: assert f(2) == 'a. B'", "'a. B'"],
    ["Answer: utf8mb4", "utf8mb4"],
    ["It gives 'n = 23. '.\nAnswer: n = 23.", "'n = 23. '"],
    ["Answer: She never got to see the sea at all", "She never got to see the sea at all"],
    ['{"answer": [1, 2], "why": "3"}', "[1, 2]"],
    ['The answer is "18".', "18"],
    ["<answer>Henry is a sage, and Chloe is a sage</answer>", "Henry is a sage, and Chloe is a sage"],
    ["<answer>\n1 0\n0 1\n</answer>", "1 0\n0 1"],
    ["<answer>She has 18 eggs.</answer>", "18"],
    ["<answer>$\\boxed{18}$</answer>", "18"],
    ['Answer: "18"', "18"],
    ["It joins them into '18'.\nAnswer: \"18\"", "'18'"],
    ["Answer: Yes, she has 2 more.", "Yes"],
    ["Answer: Q = 68 kJ", "68 kJ"],
    ["The answer is $68$ kJ of heat.", "68 kJ"],
    ["Answer: 3 hours 20 minutes", "3 hours 20 minutes"],
    ["Answers:\n(a) 4\n(b) 9", "(a) 4, (b) 9"],
    ["The sign shows '18'.\nAnswer: 18", "18"],
    ["Answer: 12aBcDe 7xYz", "12aBcDe 7xYz"],
    ["The answer is 68 kJ released.", "68 kJ"],
    ["The answer is 3 hours per week.", "3 hours"],
    ...[
      "3 years",
      "2 hours and 30 minutes",
      "3 apples and 4 pears",
      "5 km north",
      "5% decrease",
      "7 remainder 2",
      "2 to 3",
      "March 4",
    ].map((whole) => [`The answer is ${whole}.`, whole]),
    ["The answer is 33, i.e. 42 minus 9.", "33"],
    ["The answer is 33 — that is 42 minus 9.", "33"],
    ["[ANSWER]\nassert f(1) == 'ab'\n[/ANSWER]", "'ab'"],
    ["Antwort: C", "C"],
    ["**Réponse :** 18", "18"],
    ["Ответ: 18", "18"],
    ["(a) \\boxed{4} and (b) \\boxed{9}", "(a) 4, (b) 9"],
    ["**Part (a)**\n\nAnswer: 4\n\n**Part (b)**\n\nFrom part (a), $\\boxed{9}$.", "(a) 4, (b) 9"],
    ["Answer: (i) 4, (ii) 9", "(i) 4, (ii) 9"],
    ["(i) \\boxed{4}\n\n(ii) \\boxed{9}\n\nIn all, \\boxed{13}.", "13"],
    ["(a) is too small.\n\n(b) fits, so \\boxed{9}.", "9"],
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
    ["So **33** rolls are left after selling 9.", "33"],
    ["**33** rolls are left after selling 9.", "33"],
    ["Then **42** - 9 = 33.", "33"],
    ["**Day 2:** she has 33.", "33"],
    ["So the capital is **Oslo**.", "Oslo"],
    ["The price is **$30**.\n\nShall I show 2 other ways?", "30"],
    ["The price is $30. Shall I show 2 other ways?", "30"],
    ["The price is $30.\n\nWould you like 2 other ways? Just ask!", "30"],
    ["She has 33.\n\nLet me know if you want 2 more.", "33"],
    ["So **x = 7**.\n\n### Check\n\n4 * 7 + 3 = 31", "7"],
    ["So **x = 7**.\n\n### Check\n\n4 * 7 + 3 = 31, so that holds.", "7"],
    ["So x = 6.\n\nCheck: 4 * 6 + 3 = 27, which is wrong. Then x = 7.", "7"],
    ["She has 42.\n\nNote: 9 are sold.\n\n42 - 9 = 33", "33"],
    ["She has 33.\n\nNote: none of the 9 came back.", "33"],
    ["It returns `[1, 'a']`.", "[1, 'a']"],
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
    "So \\boxed{33}. No, that is wrong, it is \\boxed{3",
    "<think>\\boxed{5}",
  ])("finds none in %j", (solution) => expect(answerOf(solution)).toBeNull());

  it.each([
    ["Ann raises a total of \\$1,221", "1,221"],
    ["The two coins weigh 8.4 grams.", "8.4"],
    ["\\text{The speed needed is 2 miles per hour.}", "2"],
    ["\\text{Ben has } 21 \\text{ novels}", "21"],
    ["The town has 1.5 million people", "1.5 million"],
  ])("reads the number that a boxed sentence tells: %s", (sentence, text) => {
    expect(answerOf(`\\boxed{${sentence}}`)).toEqual({ text, marked: true });
  });

  it.each([
    "There is no root above 2",
    "All real numbers except 3",
    "It needs at least 5 tries",
    "Ann has 3 and Ben has 4",
    "Option 2 is better",
    "The line y = 2",
  ])("keeps a boxed sentence whole where its number is not the answer: %s", (text) => {
    expect(answerOf(`\\boxed{${text}}`)).toEqual({ text, marked: true });
  });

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

it.each([
  "The area is 24 cm^2.",
  "So the area is 4 * 6 = 24 cm^{2}.",
  "The answer is 24 feet^3 in all, or so.",
])("does not take a unit's power for the answer in %j", (step) => {
  expect(extractAnswer([step])?.text).toBe("24");
});
