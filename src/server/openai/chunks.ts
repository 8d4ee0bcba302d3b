import { Stream } from "openai/streaming";
import { messageOf, StepwiseError } from "../../core/errors.js";

export function isEventStream(reply: Response): boolean {
  return reply.headers.get("content-type")?.includes("text/event-stream") ?? false;
}

/** The chunks of a streamed chat completion, or all of one that was not streamed. */
export async function* chunksOf(reply: Response): AsyncGenerator<unknown> {
  try {
    if (isEventStream(reply)) yield* Stream.fromSSEResponse(reply, new AbortController());
    else yield await reply.json();
  } catch (error) {
    throw error instanceof StepwiseError ? error : badReply(messageOf(error));
  }
}

export function badReply(cause: string): StepwiseError {
  return new StepwiseError(
    "solver_unavailable",
    `The solver failed: ${cause.slice(0, 500)}. Check its logs.`,
  );
}
