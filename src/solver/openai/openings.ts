import { LRUCache } from "lru-cache";
import type { ExtendOptions, Path } from "../../core/solver.js";
import { currentCaller } from "../../core/turns.js";
import { closesThinking, opensThinking } from "../../math/steps/thinking.js";
import { abortable } from "../waiting.js";
import { THINKING_SWITCHES } from "./providers.js";

/** `thinking`: the model's template opens its thinking in the prompt, so only the end of that is marked. */
export type Opening = "plain" | "thinking";

/** Undefined while it is not known. A reply that is under way may learn it from another that ends. */
export type KnownOpening = () => Opening | undefined;

/** A model soon talks to itself as it thinks. A solution seldom does. */
const SELF_TALK =
  /\b(?:okay|alright|hm+|wait|let me|maybe|think\w*|(?:I|we) (?:need|should)|the user)\b|嗯|让我|好的/i;
/** By then it has begun to. */
export const OPENING_LENGTH = 800;

/** The only sign of thinking that a model gives before any of its replies has been seen whole. */
export function talksToItself(text: string): boolean {
  return SELF_TALK.test(text);
}

/**
 * How a server's replies begin, as their last whole one showed. Unmarked thinking looks like a solution until it ends,
 * and must not be cut into steps. So a model's very first step is read until it shows which it is, and its siblings
 * wait for that.
 */
export class Openings {
  readonly #known = new LRUCache<string, Opening>({
    maxSize: 2 ** 16,
    sizeCalculation: (_, key) => key.length,
  });
  /** By caller, so that nobody waits for a stranger's reply. */
  readonly #probes = new Map<string, Promise<unknown>>();

  /** Runs `write` once it can be told the opening, or as the one that finds it out. */
  async sample(
    path: Path,
    options: ExtendOptions,
    write: (opening: KnownOpening) => Promise<Path>,
    signal: AbortSignal,
  ): Promise<Path> {
    const key = keyOf(options);
    if (path.text) return write(() => this.#known.get(key) ?? "plain");
    const learn = async (): Promise<Path> => {
      const longer = await write(() => this.#known.get(key));
      if (!longer.extras?.inThought) this.#known.set(key, openingOf(longer.text));
      return longer;
    };
    if (this.#known.has(key) || options.until === "end") return learn();

    const callersKey = currentCaller() + key;
    const probe = this.#probes.get(callersKey);
    if (probe) return abortable(probe, signal).then(learn);
    const written = learn().finally(() => this.#probes.delete(callersKey));
    this.#probes.set(callersKey, Promise.allSettled([written]));
    return written;
  }
}

/** Whatever may decide whether a model thinks. A constraint such as `response_format` does, whatever its value. */
function keyOf({ conversation, thinks }: ExtendOptions): string {
  const { model, settings = {} } = conversation ?? {};
  return JSON.stringify([
    model,
    thinks,
    Object.keys(settings),
    THINKING_SWITCHES.map((field) => settings[field]),
  ]);
}

function openingOf(text: string): Opening {
  return closesThinking(text) && !opensThinking(text) ? "thinking" : "plain";
}
