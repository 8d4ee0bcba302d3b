import { StepwiseError } from "../../core/errors.js";
import { type Limits, requireWithin } from "../../core/limits.js";
import type { ChatCompletionRequest } from "../../core/openai-schema.js";
import { type SolveRequest, StrategyName } from "../../core/solve-schema.js";

export const suffixes = [...StrategyName.options, "off"];
const SUFFIX = new RegExp(`@(${suffixes.join("|")})(?::([^@]*))?$`);

/** What a request asks of Stepwise, as against what it asks of the solver. */
export interface Wish {
  /** `model` without its suffix. */
  readonly name: string;
  /** Undefined leaves it to the first sample. */
  readonly search: Partial<SolveRequest> | "off" | undefined;
}

export function readWish(
  { model = "", search }: Pick<ChatCompletionRequest, "model" | "search">,
  limits: Limits,
): Wish {
  const suffix = SUFFIX.exec(model);
  if (!suffix) return { name: model, search: search ?? undefined };
  const [, word, effort] = suffix;
  const name = model.slice(0, suffix.index);
  if (word === "off") {
    if (!search && effort === undefined) return { name, search: "off" };
    throw badModel("`@off` turns search off, so it takes no k and no `search`. Remove one or the other.");
  }
  const k = effort === undefined ? undefined : Number(effort);
  if (k !== undefined && !(/^\d+$/.test(effort ?? "") && k >= 1))
    throw badModel(`The k in \`model\` must be a whole number above 0, as in \`@${word}:8\`.`);
  requireWithin(limits, "k", k ?? 0, "model");
  return { name, search: { strategy: StrategyName.parse(word), k, ...search } };
}

function badModel(message: string): StepwiseError {
  return new StepwiseError("invalid_request", message, { param: "model" });
}
