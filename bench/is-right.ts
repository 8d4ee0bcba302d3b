import { sameAnswer } from "../src/math/answers/compare.js";

export function isRight(answer: string | null, reference: string): boolean {
  return answer !== null && sameAnswer(answer, reference);
}
