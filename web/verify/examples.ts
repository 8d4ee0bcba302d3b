const paragraphs = (...steps: string[]): string => steps.join("\n\n");

export const EXAMPLES = [
  {
    name: "A slip in algebra",
    problem: "A rectangle is 3 cm longer than it is wide, and its area is $54$ square cm. Find its width.",
    solution: paragraphs(
      "Let the width be $w$. Then the length is $w + 3$, so $w(w + 3) = 54$.",
      "Expanding gives $w^2 + 3w - 54 = 0$.",
      "The discriminant is $3^2 + 4 \\cdot 54 = 169$.",
      "The positive root is \\[ w = \\frac{-3 + \\sqrt{169}}{2} = 5. \\]",
      "The width is $\\boxed{5}$ cm.",
    ),
  },
  {
    name: "A misread question",
    problem:
      "A ferry ticket costs $5 for a child and $9 for an adult. Rosa buys tickets for 4 children and 2 adults. How much does she pay?",
    solution: paragraphs(
      "The children pay 4 * 5 = $20.",
      "The adults pay 3 * 11 = $33.",
      "Together they pay 20 + 33 = $53. The answer is \\boxed{53}.",
    ),
  },
  {
    name: "Sound work",
    problem:
      "A tank holds 240 litres. A pump drains a quarter of it, and then 30 litres more. How much is left?",
    solution: paragraphs(
      "A quarter of the tank is \\(\\frac{240}{4} = 60\\) litres.",
      "The pump drains \\(60 + 30 = 90\\) litres in all.",
      "That leaves \\(240 - 90 = \\boxed{150}\\) litres.",
    ),
  },
] as const;
