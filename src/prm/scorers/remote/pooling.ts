import { z } from "zod";
import { StepwiseError } from "../../../core/errors.js";
import { fairLimit } from "../../../core/turns.js";
import { Score } from "../../../core/verify-schema.js";
import { parseObject } from "../../../solver/openai/body.js";
import { Endpoint } from "../../../solver/openai/endpoint.js";
import { isTooLong, statusOf } from "../../../solver/openai/failures.js";
import { withRetries } from "../../../solver/openai/retry.js";
import { inTurn } from "../../../solver/waiting.js";
import type { Scorer } from "../../scorer.js";
import { Once } from "./once.js";
import { poolingTemplate } from "./pooling-template.js";
import { DEFAULT_CONCURRENCY, RETRIES, type RemoteSettings, ROLE, TIMEOUT_MS } from "./settings.js";

const SET_UP = "Check that it serves a PRM with `--runner pooling`, and that `model` and `template` fit.";
/** Half precision leaves a softmax a little off 1. */
const SUM_TOLERANCE = 0.02;

/** A row is [wrong, right] or [right]. Logits would rank wrongly against a threshold, so they are refused. */
const Row = z.union([
  z
    .tuple([Score, Score])
    .refine(([wrong, right]) => Math.abs(wrong + right - 1) <= SUM_TOLERANCE)
    .transform(([, right]) => right),
  z.tuple([Score]).transform(([right]) => right),
]);
const Pooled = z.object({
  data: z.tuple([z.object({ data: z.array(Row) })]),
  usage: z.object({ prompt_tokens: z.int().min(0) }).catch({ prompt_tokens: 0 }),
});

/** Step scores from vLLM's /pooling, which gives one row for each marker in the text. */
export function poolingScores(options: RemoteSettings): Scorer["score"] {
  // The route stands beside /v1, not under it.
  const endpoint = new Endpoint(options.url.replace(/\/v1\/?(?=$|\?)/, ""), options.key, TIMEOUT_MS, ROLE);
  const write = poolingTemplate(options.template);
  const limit = fairLimit(options.concurrency ?? DEFAULT_CONCURRENCY);
  const once = new Once<{ scores: number[]; tokens: number }>();

  async function post(input: string, signal: AbortSignal): Promise<unknown> {
    const body = { model: options.model, input, task: "token_classify", use_activation: true };
    const call = () => inTurn(limit, signal, () => endpoint.post({ path: "/pooling", body }, signal));
    return withRetries(call, RETRIES, signal).then(parseObject, (error) => {
      signal.throwIfAborted();
      if (isTooLong(error)) {
        const message = `The text is too long for the PRM's context (${endpoint.describe(error)}). Shorten it.`;
        throw new StepwiseError("context_exceeded", message);
      }
      throw endpoint.unavailable(error, [400, 404, 405].includes(statusOf(error) ?? 0) ? SET_UP : undefined);
    });
  }

  return (request, signal) => {
    const input = write(request);
    const ask = async (signal: AbortSignal): Promise<{ scores: number[]; tokens: number }> => {
      const reply = Pooled.safeParse(await post(input, signal)).data;
      if (!reply) throw endpoint.unavailable("its reply is not a probability for each step", SET_UP);
      const [{ data: scores }] = reply.data;
      if (scores.length !== request.steps.length)
        throw endpoint.unavailable(
          `it gave ${scores.length} scores for ${request.steps.length} steps`,
          SET_UP,
        );
      return { scores, tokens: reply.usage.prompt_tokens };
    };
    return once.get(input, ask, signal);
  };
}
