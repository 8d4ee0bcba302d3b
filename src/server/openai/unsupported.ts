import { StepwiseError } from "../../core/errors.js";
import type { ChatCompletionRequest } from "../../core/openai-schema.js";

/** Something in a request that only the solver's own server can honour. */
export interface Unsupported {
  readonly what: string;
  readonly param: string;
}

const TEXT_ROLES = ["system", "developer", "user", "assistant"];
/** How vLLM, SGLang and llama.cpp constrain a reply, besides `response_format`. */
const CONSTRAINT =
  /^(?:guided_(?:json|regex|choice|grammar)|structured_outputs|json_schema|grammar|regex|ebnf)$/;

/** The first thing that makes a request more than text in and one free text out. */
export function findUnsupported(chat: ChatCompletionRequest): Unsupported | undefined {
  const tools = ["tools", "functions", "web_search_options"].find((field) => isSet(chat[field]));
  if (tools) return { what: "tools", param: tools };
  const { messages } = chat;
  if (
    messages.some((turn) => !TEXT_ROLES.includes(turn.role) || isSet(turn.tool_calls) || turn.function_call)
  )
    return { what: "tool calls and their results", param: "messages" };
  if (!messages.every(({ content }) => isText(content)))
    return { what: "images or other content that is not text", param: "messages" };
  if (messages.at(-1)?.role !== "user")
    return { what: "a conversation that does not end with the user's turn", param: "messages" };
  if ((Object(chat.response_format).type ?? "text") !== "text")
    return { what: "JSON mode", param: "response_format" };
  const constraint = Object.keys(chat).find((field) => CONSTRAINT.test(field) && isSet(chat[field]));
  if (constraint) return { what: "a constrained reply", param: constraint };
  if ((chat.n ?? 1) !== 1) return { what: "an `n` other than 1", param: "n" };
  if (chat.logprobs || chat.top_logprobs) return { what: "logprobs", param: "logprobs" };
  if (chat.audio) return { what: "audio", param: "audio" };
  return undefined;
}

export function cannotSearch({ what, param }: Unsupported): StepwiseError {
  const message = `A search cannot run with ${what}. To pass the request through, remove \`search\` and the @strategy of \`model\`.`;
  return new StepwiseError("invalid_request", message, { param });
}

export function needsServer({ what, param }: Unsupported): StepwiseError {
  const message = `The embedded solver does only plain chat, and cannot run with ${what}. Start Stepwise with --solver-url to pass such a request to a server.`;
  return new StepwiseError("invalid_request", message, { param });
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function isText(content: unknown): boolean {
  if (!Array.isArray(content)) return typeof content === "string";
  return content.every((part) => part?.type === "text" && typeof part.text === "string");
}
