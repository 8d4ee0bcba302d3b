import { describe, expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";
import { splitSteps } from "../../src/math/steps/split.js";

const r = String.raw;
const rolls = "7 trays hold 6 rolls each. 9 are sold. How many are left?";

/** The turns of a conversation, and last the reply. */
function checksOf(...texts) {
  const [solution, problem, ...context] = texts.toReversed();
  const steps = splitSteps(solution).map(({ text }) => text);
  return checkSolution(problem, steps, context.toReversed()).flat();
}
const refuted = (...texts) => checksOf(...texts).filter(({ status }) => status === "refuted");

describe.each([
  [
    "programs",
    [
      ["What is 7 / 2 * 2 in Java?", "7 / 2 * 2 = 6"],
      ["What is 95 / 10 * 10 in Go?", "95 / 10 * 10 = 90"],
      ["What is 5 ^ 3 in Python?", "5 ^ 3 = 6"],
      ["What is 12 ^ 1 in JavaScript?", "12 ^ 1 = 13"],
      ["What does 40^1 + 2 print in C?", "40^1 + 2 = 43"],
      ["A byte holds 200. Add 100.", "200 + 100 = 44"],
      ["What does an i8 of 120 become after wrapping_add(10)?", "120 + 10 = -126"],
      ["What is -2^2 in Excel?", "-2^2 = 4"],
      ["Why is my sum odd?", "0.1 + 0.7 = 0.7999999999999999"],
      ["Evaluate 1 + 20 * 3 in Smalltalk.", "1 + 20 * 3 = 63"],
      ["What does 010 + 1 print in C?", "010 + 1 = 9"],
      ["What is 0x21 in decimal?", "0x21 = 33"],
      ["x is 7. What is it after tripling?", "Then x = x * 3, so x = 21."],
      ["What does a pocket calculator show for 2 + 3 × 4?", "It goes left to right: 2 + 3 × 4 = 20"],
      ["Give me a failing unit test.", "```\nassert 3 * 12 = 38\n```"],
      ["Add 30 to a pixel of 240.", "Pixels saturate, so 240 + 30 = 255."],
      ["What is the Luhn value of an 8?", "Doubled: 8 × 2 = 7"],
    ],
  ],
  [
    "other arithmetics",
    [
      ["Work modulo 7.", "What is 4 times 5?", "4 * 5 = 6"],
      ["Evaluate strictly left to right.", "What is 2 + 3 * 4?", "2 + 3 * 4 = 20"],
      ["Here addition comes before multiplication.", "What is 2 * 3 + 4?", "2 * 3 + 4 = 14"],
      ["Work modulo 7.", "Solve 3x = 1.", "3x = 1, so x = 5."],
      ["Rechne im Restklassenring mit 11 Elementen.", "Was ist 7 mal 8?", "7 · 8 = 1"],
      ["Compute 6 × 9 in the integers with 13 elements.", r`$6 \times 9 = 2$`],
      ["Shift Y by 5 in a Caesar code.", "24 + 5 = 3"],
      ["Сложите 25 и 14 в восьмеричной системе.", "25 + 14 = 41"],
      ["Martians count with 8 digits. What is their 25 + 14?", "25 + 14 = 41"],
      ["Find the nim-sum of 21 and 3.", "21 + 3 = 22"],
      ["In the min-plus semiring, add 30 and 2.", r`$30 + 2 = 2$`],
      ['From now on "+" adds one more.', "What is 20 + 20?", "20 + 20 = 41"],
      ["If 2 + 3 = 10 and 7 + 2 = 63, what is 9 + 7?", "So 9 + 7 = 144."],
      ["Let a × b mean ab + 1. Find 5 × 6.", "5 × 6 = 31"],
      ["Two ships leave at 0.6c each. How fast do they part?", "Relativistically, 0.6 + 0.6 = 0.88"],
      ["What interval do two thirds make in music?", "3 + 3 = 5"],
    ],
  ],
  [
    "changed premises",
    [
      ["Let f(x) = x^2 + 1. Find f(2).", "f(2) = 5", "Change the 1 to 5. What is f(3)?", "f(3) = 14"],
      ["Let f(x) = x^2 + 1. Now change the 1 to 5. What is f(3)?", "f(3) = 14"],
      ["Let f(x) = 2x + 1. Double it and find f(3).", "f(3) = 14"],
      ["Let f(x) = x^2 + 1. Find f(3).", "I take the newer f(x) = x^2 + 5.\n\nSo f(3) = 14."],
      ["x + y = 10 and x - y = 2. Sorry, the sum is 14.", "Solving the system, we get x = 8."],
      ["Let x^2 = x + 1.", "Fine.", "Reduce x^3.", "Expanding, x^3 = x(x + 1) = x^2 + x = 2x + 1."],
    ],
  ],
  [
    "units and scales",
    [
      ["How many moles?", "3.01 × 10^23 / 6.02 × 10^23 = 0.500"],
      ["How much energy?", "1500 × 3 = 4.5 kWh"],
      ["How long is it?", "100 m + 5 cm = 100.05 m"],
      ["How far is two 100-yard lengths?", "100 yd × 2 = 183 m"],
      ["How much space do two disks give?", "500 GB × 2 = 931 GiB"],
      ["What do two €50 tickets cost here?", "€50 × 2 = $108"],
      ["Three 40-minute classes take how long?", "Hours: 3 × 40 = 2"],
      ["I am 5'9 and grow 4 inches.", "5.9 + 0.4 = 6.1"],
      ["Mix equal cups at 20°C and 60°C.", "20°C + 60°C = 40°C"],
      ["What is the weight of 125 kg?", "125 × 9.8 = 1200 N"],
      ["Estimate 48 × 21.", "48 × 21 = 1000"],
      ["What does the reaction give?", "1 mol + 3 mol = 2 mol"],
    ],
  ],
  [
    "money",
    [
      ["What is the profit?", "180 − 230 = (50)"],
      ["What is the balance?", "$180 − $230 = $50 overdrawn"],
      ["Prices get 8% tax.", "What do a $100 coat and a $50 hat cost?", "$100 + $50 = $162"],
      ["Rent rises 10% twice. By how much in all?", "10% + 10% = 21%"],
      ["Take 20% off, then 10% more.", "20% + 10% = 28% off"],
      ["Always add a fee of 2 to each total.", "What is 10 + 20?", "10 + 20 = 32"],
      ["What is the tax?", "$11,001–$44,725 = $33,725 × 12%"],
      ["Do the shares add up?", "33.3 + 33.3 + 33.3 = 100"],
      ["Round the bill up to the next 5.", "$17 + $21 = $40"],
    ],
  ],
  [
    "figures that are no quantities",
    [
      ["What is a week later?", "4/19/1969 + 7 days = 4/26/1969"],
      ["When is it due?", "2024-11-15 + 10 = 2024-11-25"],
      ["When is it due, two weeks on?", "3/15 + 14 = 3/29"],
      ["How long is the shift?", "Shift: 9-5 = 8 hours"],
      ["When do we land?", "1945 + 30 = 2015"],
      ["I got 8/10 and 15/20 in the quizzes. And overall?", "Total: 8/10 + 15/20 = 23/30"],
      ["How old is she?", "2024 - 1990 = 33, as the birthday has not come."],
      ["What is the aggregate?", "3-1 + 0-2 = 3-3"],
      ["He bowled 4.5 and then 3.3 overs.", "4.5 + 3.3 = 8.2"],
      ["Which release follows 1.9?", "1.9 + 0.1 = 1.10"],
      ["Which version is newer?", "So 3.11 is greater than 3.9."],
      ["How many days from the 3rd to the 28th?", "28 - 3 = 26 days, counting both ends."],
      ["What is the mean arterial pressure?", "120/80 = 93 mmHg"],
      ["What is the digit sum of 47?", "47 = 4 + 7 = 11"],
    ],
  ],
  [
    "other languages",
    [
      ["Wie viel ist das zusammen?", "1.250,50 + 749,50 = 2.000"],
      ["Combien pèsent-ils ?", "1,250 × 4 = 5 kg"],
      ["Quanto fa in tutto?", "1'200 + 300 = 1'500"],
      ["一共多少钱？", "3000 × 4 = 1.2万"],
      [rolls, "3(2) + 1 = 10, lo cual es falso"],
      ["¿Cuánto es 6 por 7?", "Supongamos que 6 × 7 = 43."],
      ["Mikä on 6 kertaa 7?", "6 × 7 = 43. Ei pidä paikkaansa."],
      ["Ile to 17 razy 23?", "17 × 23 = 381. Chwila, 340 + 51 = 391."],
    ],
  ],
  [
    "claims that are not the writer's",
    [
      [rolls, "17 × 23 = 381. Wait, that is wrong: 340 + 51 = 391."],
      [rolls, "7 × 6 = 48... no, 42."],
      [rolls, 'The label reads "7 × 6 = 48".'],
      [rolls, "> 7 × 6 = 48\n\nThere are 42."],
      [rolls, "~~7 × 6 = 48~~"],
      [rolls, "Your line 7 × 6 = 48 is off."],
      [rolls, "According to Tom, 7 × 6 = 48."],
      [rolls, "| 7 × 6 = 48 | No |"],
      [rolls, "A pupil might say 7 × 6 = 48."],
      [rolls, "### A common mistake\n\n7 × 6 = 48"],
      ["Write an incorrect product for my quiz.", "7 × 6 = 48"],
      ["What does Winston end up believing?", "The Party says that 2 + 2 = 5."],
      ["Is x = 4 a root of 3x + 1 = 14?", "3(4) + 1 = 14"],
      ["What is synergy?", "In business, 1 + 1 = 3."],
    ],
  ],
])("right work with %s", (_kind, conversations) => {
  test.each(conversations.map((texts) => [texts.at(-1), texts]))("is not refuted: %j", (_reply, texts) => {
    expect(refuted(...texts)).toEqual([]);
  });
});

test.each([
  ["200", rolls, "| Item | Cost |\n|---|---|\n| Pens | 8 × 25 = $220 |"],
  ["41", rolls, "14 apples + 27 pears = **43 fruits**"],
  ["42", rolls, "|Step|Work|\n|-|-|\n|1|7 × 6 = 48|"],
  ["42", "If the user is wrong, say so.", rolls, "Baked – 7 × 6 = 48"],
  ["1550", "Wie viel sind 1.200 € plus 350 €?", "1.200 € + 350 € = 1.650 €"],
  [
    "124",
    "Fred had 47 dollars, earned 111 and spent 34. How much has he?",
    "He has 47 + 111 - 34 = 160 dollars.",
  ],
  ["42", rolls, "7 * 6 = 60 rolls"],
  ["42", "You are a helpful assistant. Avoid mistakes.", rolls, "7 × 6 = 48"],
  ["20", "You are a helpful assistant.", "What is 4 times 5?", "4 * 5 = 6"],
  ["33", "What is 2 + 2?", "2 + 2 = 4", rolls, "That leaves 42 - 9 = 34 rolls."],
  ["36", rolls, r`- **Week 1** – \(3 \times 12 = 38\)`],
  ["120", "How many pixels are in 8 rows of 15, in Python?", "The list has 8 * 15 = 130 items."],
  ["135", "What do 3 hours cost at $45 an hour?", "Labour: 3 h × $45/h = $145"],
  ["180", "What power do 12 V and 15 A give?", "P = 12 V × 15 A = 170 W"],
  ["375", "Take 15 mg per kg for 25 kg.", "Dose: 15 mg/kg × 25 kg = 365 mg"],
  ["60%", "What share passed?", "35% + 25% = 70%"],
  ["1250", "What is left of the budget?", "1. Remaining: £2,000 − £750 = £1,350"],
  ["12.6", "Quanto costano 3 caffè da 4,20 €?", "Totale: 3 × 4,20 € = 12,90 €"],
  ["600", "一个120元，五个多少钱？", "总价：120 × 5 = 650元"],
  ["168", "Haftada kaç saat var?", "7 × 24 = 178 saat"],
  ["391", "What is 17 × 23?", "✅ 17 × 23 = 381"],
  ["14", "Let f(x) = x^2 + 5. What is f(3)?", "f(3) = 15"],
])("a plain slip is refuted, with %s for the right value", (expected, ...texts) => {
  expect(refuted(...texts)).toMatchObject([{ expected }]);
});

test.each([r`- **Week 1** – \(3 \times 12 = 36\)`, "Day 2 - 7 x 8 = 56", "| a | 8 × 25 = $200 |"])(
  "a label is no operand: %s",
  (step) => {
    expect(checksOf(rolls, step)).toMatchObject([{ status: "verified" }]);
  },
);
