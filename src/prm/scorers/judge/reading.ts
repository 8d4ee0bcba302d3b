import type { ChatReply, TokenChoice } from "../../../core/chat.js";
import { ONE_WORD, type VerdictFormat } from "./styles.js";

interface Stated {
  readonly right: boolean;
  /** Where its word starts. */
  readonly at: number;
}

/** 1 if the judge passes the step, and 0 if it fails it. Undefined if the reply does not say. */
export function readVote(reply: ChatReply, formats: readonly VerdictFormat[]): number | undefined {
  const found = findVerdicts(reply, formats);
  return found && Number(found.verdicts.every(({ right }) => right));
}

/** The chance of the passing word against the failing one, where the verdict was written. Of several, the lowest. */
export function readChance(reply: ChatReply, formats: readonly VerdictFormat[]): number | undefined {
  const tokens = reply.logprobs ?? [];
  const found = findVerdicts(reply, formats);
  if (!found) return formats.includes(ONE_WORD) ? chanceBehindSpace(tokens) : undefined;

  // Some servers give the tokens of the reasoning too, so the reply's own are found from the end.
  const { text, format, verdicts } = found;
  const written = tokens.map(({ token }) => token).join("");
  const chances = verdicts.map(({ at }) => chanceAt(tokenAt(tokens, locate(written, text, at)), format));
  return chances.includes(undefined) ? undefined : Math.min(...(chances as number[]));
}

function findVerdicts(
  reply: ChatReply,
  formats: readonly VerdictFormat[],
): { text: string; format: VerdictFormat; verdicts: Stated[] } | undefined {
  // A server may file a whole reply as reasoning. If that was cut, it is only a thought on the way.
  const text = reply.text.trim() || reply.cut ? reply.text : reply.reasoning;
  for (const format of formats) {
    if (reply.cut && format !== ONE_WORD) continue;
    const stated = [...text.matchAll(format.pattern)].map((match) => ({
      right: match[1]?.toLowerCase() === format.right,
      at: match.indices?.[1]?.[0] ?? 0,
    }));
    const verdicts = stated.slice(-(format.steps ?? 1));
    // A judge stops at a wrong step. Passing one step of three says nothing about the third.
    if (verdicts.length === (format.steps ?? 1) || verdicts.some(({ right }) => !right))
      return { text, format, verdicts };
  }
  return undefined;
}

/** Where `text[at]` is in `written`. It goes by the text nearby, as a character split over tokens comes back garbled. */
function locate(written: string, text: string, at: number): number {
  const word = /^[a-z]+/i.exec(text.slice(at))?.[0] ?? "";
  const lead = /[ -~]{0,24}$/.exec(text.slice(Math.max(0, at - 24), at))?.[0] ?? "";
  const later = text.slice(at).split(lead + word).length - (lead ? 1 : 2);
  let index = written.lastIndexOf(lead + word);
  for (let skipped = 0; skipped < later && index >= 0; skipped++)
    index = index === 0 ? -1 : written.lastIndexOf(lead + word, index - 1);
  return index < 0 ? -1 : index + lead.length;
}

function tokenAt(tokens: readonly TokenChoice[], index: number): TokenChoice | undefined {
  let end = 0;
  for (const choice of index < 0 ? [] : tokens) {
    end += choice.token.length;
    if (end > index) return choice;
  }
  return undefined;
}

function chanceAt(choice: TokenChoice | undefined, format: VerdictFormat): number | undefined {
  const top = choice?.top ?? [];
  const [right, wrong] = [massOf(top, format.right), massOf(top, format.wrong)];
  if (right + wrong === 0) return undefined;
  // A word that is not listed has at most the last one's chance, and at most what the list leaves over.
  const chances = top.map(({ logprob }) => Math.exp(logprob));
  const unlisted = Math.max(0, Math.min(...chances, 1 - chances.reduce((sum, each) => sum + each, 0)));
  return (right || unlisted) / ((right || unlisted) + (wrong || unlisted));
}

/** A reply of only space still ranks the two words among the tokens that it passed over. */
function chanceBehindSpace(tokens: readonly TokenChoice[]): number | undefined {
  if (tokens.some(({ token }) => token.trim() !== "")) return undefined;
  const ranksBoth = ({ top }: TokenChoice): boolean =>
    massOf(top, ONE_WORD.right) > 0 && massOf(top, ONE_WORD.wrong) > 0;
  return chanceAt(tokens.find(ranksBoth), ONE_WORD);
}

/** Over all the spellings of a word, such as `Yes`, ` yes` and `{Yes`, and its first pieces, such as `in`. */
function massOf(top: TokenChoice["top"], word: string): number {
  return top.reduce((sum, { token, logprob }) => {
    const letters = token.replace(/^[\W_▁Ġ]+|\W+$/g, "").toLowerCase();
    return letters.length >= 2 && word.startsWith(letters) ? sum + Math.exp(logprob) : sum;
  }, 0);
}
