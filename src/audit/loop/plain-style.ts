import { readChains } from "../../checks/reading/chains.js";
import { extractAnswer } from "../../math/answers/extract.js";
import { findExpressions } from "../../math/answers/prose.js";
import { splitSentences } from "../../math/steps/sentences.js";
import { splitSteps } from "../../math/steps/split.js";

const MARKUP = /\*\*|^(?:\s*(?:#+\s|[-*•]\s|\d+[.)](?:\s|$)|Step \d+[:.]?))+/gi;

/** A solution's calculations, its claims about numbers and its answer, each once and each a step. Errors are kept. */
export function plainStyle(solution: string): string {
  const steps = splitSteps(solution).map(({ text }) => text);
  const kept = steps
    .flatMap((step) => step.split("\n"))
    .map((line) => line.replace(MARKUP, "").replace(MARKUP, ""))
    .flatMap((line) => splitSentences(line).map(({ start, end }) => line.slice(start, end).trim()))
    .flatMap(substanceOf);
  const answer = extractAnswer(steps);
  return [...new Set(kept), ...(answer ? [`The answer is ${answer.text}.`] : [])].join("\n\n");
}

function substanceOf(sentence: string): string[] {
  const calculations = readChains(sentence).flatMap((chain) => {
    const whole = chain.filter(({ left, right }) => left && right);
    const [first, last] = [whole[0]?.left, whole.at(-1)?.right];
    return first && last ? [`${sentence.slice(first.start, last.end)}.`] : [];
  });
  if (calculations.length > 0) return calculations;
  const isClaim = findExpressions(sentence).length > 0 && !extractAnswer([sentence])?.marked;
  return isClaim ? [sentence] : [];
}
