import type { ExtendOptions, Path } from "../../core/solver.js";
import { cutContinuation, type Ending } from "../step-cut.js";
import { BROKE_OFF } from "./body.js";
import { isRestart, newText, withoutPreamble } from "./repeats.js";
import type { Reply } from "./reply.js";

/** The longer path, or why the reply is of no use. */
export type Outcome = Path | "restart" | "empty";

interface Goal extends Pick<ExtendOptions, "until" | "maxTokens" | "onText"> {
  readonly path: Path;
}

/** Reads no more of a reply than it takes to know its outcome. */
export async function readOutcome(
  chunks: AsyncIterable<unknown>,
  reply: Reply,
  goal: Goal,
): Promise<Outcome> {
  for await (const chunk of chunks) {
    const paragraphBegins = reply.add(chunk);
    // The server's own token counts follow the ending.
    if (reply.ending) continue;
    const ending = reply.overruns(goal.maxTokens) ? "length" : undefined;
    const outcome = (paragraphBegins || ending) && judge(reply, ending, goal);
    if (outcome) return outcome;
  }
  const outcome = reply.ending && judge(reply, reply.ending, goal);
  if (!outcome) throw new Error(BROKE_OFF);
  return outcome;
}

function judge(
  reply: Reply,
  ending: Ending | undefined,
  { path, until, maxTokens, onText }: Goal,
): Outcome | undefined {
  const added = addedText(reply, ending, path);
  if (added === undefined) return undefined;
  const hasWholeParagraph = ending !== undefined || /\n[ \t\r]*\n/.test(added.trimStart());
  if (hasWholeParagraph && isRestart(path.text, added)) return "restart";
  if (ending === "stop" && !added.trim()) return "empty";
  const cut = cutContinuation(path, added, until, ending);
  if (!cut) return void onText?.(added);
  // A server that does not stream writes the whole solution, of which a step keeps only a share.
  const share = cut.state === "open" ? (cut.text.length - path.text.length) / added.length : 1;
  return { ...path, ...cut, tokens: path.tokens + Math.ceil(share * reply.completionTokens(maxTokens)) };
}

/**
 * A server's reasoning parser may file what follows a prefill as reasoning. Elsewhere reasoning is real
 * thinking, and stands in for the solution only if the model ends without writing one.
 */
function addedText(reply: Reply, ending: Ending | undefined, path: Path): string | undefined {
  const wasAsked = path.text !== "" && !reply.prefilled;
  const read = (text: string) =>
    newText(path.text, wasAsked ? withoutPreamble(text) : text, ending !== undefined);
  const content = read(reply.content.text);
  const misfiled = !content?.trim() && reply.reasoning.text && (reply.prefilled || ending === "stop");
  return misfiled ? read(reply.reasoning.text) : content;
}
