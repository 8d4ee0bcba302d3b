import type { SequenceEvaluateOptions, Token } from "node-llama-cpp";
import { z } from "zod";
import { validate } from "../../core/validate.js";

const Share = z.number().min(0).max(1).nullish();
const Penalty = z.number().min(-2).max(2).nullish();
const Settings = z.object({
  top_p: Share,
  min_p: Share,
  top_k: z.int().nullish(),
  frequency_penalty: Penalty,
  presence_penalty: Penalty,
  stop: z.union([z.string(), z.array(z.string()).max(16)]).nullish(),
  logit_bias: z
    .record(z.string(), z.unknown())
    .refine((bias) => Object.keys(bias).length === 0, "needs a server. Remove it, or set --solver-url")
    .nullish(),
});

/** An app's sampling settings, as node-llama-cpp takes them. */
export class Sampling {
  readonly #settings: z.infer<typeof Settings>;
  readonly #stops: string[];

  constructor(settings: object = {}) {
    this.#settings = validate(Settings, settings, { subject: "The request to the embedded solver" });
    this.#stops = [this.#settings.stop ?? []].flat().filter(Boolean);
  }

  /** `written` gives the reply's tokens so far, which are the ones that penalties fall on. */
  options(written: () => Token[]): SequenceEvaluateOptions {
    const { top_p, min_p, top_k, frequency_penalty, presence_penalty } = this.#settings;
    const penalties = { frequencyPenalty: frequency_penalty ?? 0, presencePenalty: presence_penalty ?? 0 };
    return {
      topP: top_p ?? undefined,
      minP: min_p ?? undefined,
      topK: top_k ?? undefined,
      ...((frequency_penalty || presence_penalty) && {
        repeatPenalty: { punishTokens: written, penalty: 1, ...penalties },
      }),
    };
  }

  /** The text before its first stop sequence, if it has one. */
  beforeStop(text: string): string | undefined {
    const places = this.#stops.map((stop) => text.indexOf(stop)).filter((place) => place >= 0);
    return places.length > 0 ? text.slice(0, Math.min(...places)) : undefined;
  }

  /** The start of the text that no stop sequence can take back. */
  settled(text: string): string {
    const held = Math.max(1, ...this.#stops.map((stop) => stop.length)) - 1;
    return text.slice(0, Math.max(0, text.length - held)).replace(/[\ud800-\udbff]$/, "");
  }
}
