import { isWord } from "../../math/expression/vocabulary.js";
import { anyOf } from "../word-list.js";

/** Common in English, and rare in other languages. */
const english = anyOf(String.raw`
  the and of to is are it its be by at or if we you he she they his her their this that these there then thus therefore hence
  since so here both any without per note but wait result total number value cost price time more less one two only
  would should our your out up into what which how many much with from for has have does not can each all than now let get gives? find solve simplify compute
  calculate count evaluate express determine factor expand add subtract multiply divide check answer step first next left \w{2,}(?:ing|ed|ly)`);

/** A script that leaves no spaces counts a word for each letter. */
export function wordsIn(text: string): string[] {
  const runs =
    text
      .replace(/\\(?:begin|end)\{\w+/g, "")
      .match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|\\?\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const isProse = (run: string): boolean =>
    /^[a-z]+$/i.test(run) ? isWord(run) || english.test(run) : !/^(?:\\.*|\p{sc=Greek})$/u.test(run);
  return runs.filter(isProse).map((word) => word.toLowerCase());
}

/** Whether at least this share of the words are plainly English, or among those `known` to be. */
export function isEnglish(text: string, share: number, known?: ReadonlySet<string>): boolean {
  const words = wordsIn(text);
  const plain = words.filter((word) => (/^[a-z]+$/.test(word) && english.test(word)) || known?.has(word));
  return plain.length >= Math.max(share * words.length, words.filter((word) => /[^a-z]/.test(word)).length);
}
