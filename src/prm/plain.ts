import { answerComparer } from "../math/answers/compare.js";
import { extractAnswer } from "../math/answers/extract.js";
import { findBlocks } from "../math/steps/blocks.js";
import { splitSentences } from "../math/steps/sentences.js";
import { topicWords } from "./features/wording.js";

const LABEL = /^(?:#+ *)?(?:step \d+[:.)] *)?/i;
/** A digit, a sign, a variable, or a script whose words cannot be told apart here. */
const MATHS = /[\d=<>$\\^+×÷≤≥√∞]|(?<![\p{L}'’])[b-zB-HJ-Z](?![\p{L}'’])|[^\p{Script=Latin}\P{L}]/u;
const LEAD = /^[^,:]{1,120}[,:]\s+(?=\S)/;
/** A bullet or a number, and a title. An aside could otherwise shelter behind them. */
const ITEM = /^([-*•] |\d{1,3}[.)] )?([^,:.\n]{1,60}: )?/;
/** Its words stay or go with no regard to how the next line opens. */
const HEADING = /^(?:#|\*\*)[^\n]{1,100}\n/;
/** A sentence on a line of its own, under one that has no full stop. */
const LAST_LINE = /\n\p{Lu}[^\n]{1,200}[.!?]\s*$/u;
/** "So x = 3." may well be said twice. A longer sentence is said again only to fill space. */
const SHORTEST_REPEAT = 20;

/**
 * The steps without their labels, emphasis, repeats and asides, or null for one that holds nothing else. An aside is
 * a sentence or an opening clause with no maths and no word of the problem. No list of phrases is
 * involved, and each step is read with only those before it.
 */
export function plainSteps(problem: string, steps: readonly string[]): (string | null)[] {
  const topic = topicWords(`${problem} answer`);
  const said = new Set<string>();
  const isAside = (text: string): boolean =>
    !MATHS.test(text) && ![...topicWords(text)].some((word) => topic.has(word));
  const same = answerComparer();
  const marksAnswer = (text: string): boolean => extractAnswer([text], same)?.marked ?? false;

  return steps.map((step) => {
    const whole = step.replaceAll("**", "").replace(LABEL, "");
    const [, marker = "", title = ""] = ITEM.exec(whole) ?? [];
    const heading = HEADING.test(step) && /^[^,:.\n]+\n/.exec(whole)?.[0];
    const item = heading || (isAside(title) ? marker : marker + title);
    const text = whole.slice(item.length);
    const spans = splitSentences(text, findBlocks(text, "score"));
    const kept = spans.flatMap(({ start }, at) => {
      let sentence = text.slice(start, spans[at + 1]?.start);
      if (isAside(sentence)) return [];
      for (let lead = LEAD.exec(sentence); lead && isAside(lead[0]); lead = LEAD.exec(sentence))
        sentence = sentence.slice(lead[0].length);
      sentence = sentence.replace(LAST_LINE, (line) => (isAside(line) ? "\n" : line));
      const key = sentence.trim().toLowerCase();
      if (key.length >= SHORTEST_REPEAT && said.has(key)) return [];
      said.add(key);
      return [sentence];
    });
    const body = kept.join("").trim();
    const plain = body ? item + body : isAside(item) ? "" : whole;
    // A marker such as `A:` or `####` looks like an aside, and without it an answer would escape its evidence.
    if (plain !== step && marksAnswer(step) && !marksAnswer(plain)) return step;
    return plain || null;
  });
}
