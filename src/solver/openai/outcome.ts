import type { ExtendOptions, Extras, Path } from "../../core/solver.js";
import { closesThinking, opensThinking } from "../../math/steps/thinking.js";
import { cutContinuation, type Ending } from "../step-cut.js";
import { type KnownOpening, OPENING_LENGTH, type Opening, talksToItself } from "./openings.js";
import { isRestart, newText, withoutPreamble } from "./repeats.js";
import type { Reply } from "./reply.js";

/** Each look reads the whole text, so one for every paragraph of long thinking would be quadratic. */
const LEAST_GROWTH = 1.01;

/** The longer path, or why the reply is of no use. */
export type Outcome = Path | "restart" | "empty";

interface Goal extends Pick<ExtendOptions, "until" | "maxTokens" | "loopTokens" | "certainty" | "onText"> {
  readonly path: Path;
  /** How this model's replies begin. */
  readonly opening: KnownOpening;
}

/** Reads no more of a reply than it takes to know its outcome. */
export async function readOutcome(
  chunks: AsyncIterable<unknown>,
  reply: Reply,
  goal: Goal,
): Promise<Outcome> {
  let judged = 0;
  for await (const chunk of chunks) {
    const paragraphBegins = reply.add(chunk);
    // The server's own token counts follow the ending.
    if (reply.ending) continue;
    if (reply.overruns(goal.maxTokens)) return judge(reply, "length", goal) as Outcome;
    if (reply.loop.tokens > (goal.loopTokens?.() ?? Infinity)) return cutShort(reply, goal, { looped: true });
    if (reply.certainty?.isBelow(goal.certainty?.least?.())) return cutShort(reply, goal, { weak: true });
    const length = reply.content.text.length + reply.reasoning.text.length;
    if (!paragraphBegins || length < judged * LEAST_GROWTH) continue;
    judged = length;
    const outcome = isUnclear(reply, goal) ? undefined : judge(reply, undefined, goal);
    if (outcome) return outcome;
  }
  return judge(reply, reply.end(goal.maxTokens), goal) as Outcome;
}

function cutShort(reply: Reply, goal: Goal, why: Extras): Outcome {
  const cut = judge(reply, "length", goal) as Outcome;
  return typeof cut === "object" && cut.state === "cut" ? { ...cut, extras: { ...cut.extras, ...why } } : cut;
}

/** Whether it is too early to take the text for a solution. */
function isUnclear(reply: Reply, { opening, until }: Goal): boolean {
  const isEarly = !opening() && (until === "step" || reply.content.text.length < OPENING_LENGTH);
  return isEarly ? mayBeThinking(reply) : isInThought(reply, opening());
}

function isInThought(reply: Reply, opening: Opening | undefined): boolean {
  return (opening ? opening === "thinking" : talksToItself(reply.content.text)) && mayBeThinking(reply);
}

/** Whether nothing so far shows if the text is a solution, or thinking that the prompt opened. */
function mayBeThinking({ prefilled, reasoning, content: { text } }: Reply): boolean {
  return !prefilled && !reasoning.text && !opensThinking(text) && !closesThinking(text);
}

/** With an `ending`, there is always an outcome. */
function judge(reply: Reply, ending: Ending | undefined, goal: Goal): Outcome | undefined {
  const { path, until, maxTokens, onText, opening } = goal;
  const wasAsked = path.text !== "" && !reply.prefilled;
  const read = (text: string) =>
    newText(path.text, wasAsked ? withoutPreamble(text) : text, ending !== undefined);
  const content = read(reply.content.text);
  // A server's reasoning parser may file what follows a prefill as reasoning. Elsewhere reasoning is real
  // thinking, and stands in for the solution only if the model ends without writing one.
  const misfiled =
    !content?.trim() && reply.reasoning.text && !reply.acts && (reply.prefilled || ending === "stop");
  const added = misfiled ? read(reply.reasoning.text) : content;
  if (added === undefined) return undefined;

  const hasWholeParagraph = ending !== undefined || /\n[ \t\r]*\n/.test(added.trimStart());
  if (hasWholeParagraph && isRestart(path.text, added)) return "restart";
  if (ending === "stop" && !added.trim() && !reply.acts) return "empty";
  const inThought = ending === "length" && isInThought(reply, opening());
  const cut = cutContinuation(path, added, inThought ? "end" : until, ending);
  if (!cut) return void onText?.(added);

  // A reply that was read to its end holds the whole solution, of which a step keeps only a share.
  const thought = misfiled ? 0 : reply.reasoning.text.length;
  const kept = thought + cut.text.length - path.text.length;
  const share = cut.state === "open" ? kept / (thought + added.length) : 1;
  const { message, ...others } = reply.extras;
  // The thinking that counts is that before the first step.
  const extras = {
    ...others,
    ...(message && !misfiled && { message }),
    ...(inThought && { inThought }),
    ...path.extras,
  };
  if (cut.state === "open") delete extras.finishReason;
  return {
    ...path,
    ...cut,
    tokens: path.tokens + Math.ceil(share * reply.completionTokens(maxTokens)),
    ...(reply.certainty?.tokens.length && { certainties: reply.certainty.tokens }),
    ...(Object.keys(extras).length > 0 && { extras }),
  };
}
