import type { LlamaContextSequence, Token } from "node-llama-cpp";
import pLimit from "p-limit";
import { ChatTokens } from "../../src/solver/embedded/chat-tokens.js";
import type { Turn } from "./model.js";

/** A token's id, its text and its chance. The end of the text has an empty one. */
export type Choice = readonly [id: number, text: string, chance: number];

export interface Llm {
  /** Each line break of a prefill is a token, as the model writes them. Merged, they would throw it off. */
  encode(turn: Turn): number[];
  decode(id: number): string;
  /** All that the sampler may pick after `ids`. */
  choices(ids: readonly number[], turn: Turn): Promise<Choice[]>;
}

/** llama-server's defaults. */
const TRUNCATION = { topK: 40, topP: 0.95, minP: 0.05 };

/** A GGUF model in llama.cpp, in this process, which keeps the attention state of the latest `prompts` prompts. */
export async function loadLlm(
  modelPath: string,
  prompts: number,
  threads: number,
): Promise<Llm & { close(): Promise<void> }> {
  const library = await import("node-llama-cpp");
  const logLevel = library.LlamaLogLevel.error;
  const llama = await library.getLlama({ gpu: false, build: "never", maxThreads: threads, logLevel });
  const model = await llama.loadModel({ modelPath });
  const context = await model.createContext({ sequences: prompts, contextSize: 512, threads });
  const chat = new ChatTokens(library, model);
  const decode = (id: number): string =>
    model.isEogToken(id as Token) ? "" : model.detokenize([id as Token], true);

  // Each keeps the attention state of the prompt that it last served. The longest idle comes first.
  const slots = Array.from({ length: prompts }, () => ({ sequence: context.getSequence(), prompt: "" }));
  // In a batch, node-llama-cpp 3.21 can give sequences each other's odds. On a CPU, a batch is no faster.
  const alone = pLimit(1);
  const inSlot = <T>(prompt: string, work: (sequence: LlamaContextSequence) => Promise<T>): Promise<T> =>
    alone(() => {
      const held = slots.findIndex((slot) => slot.prompt === prompt);
      const [{ sequence }] = slots.splice(Math.max(held, 0), 1) as [(typeof slots)[number]];
      slots.push({ sequence, prompt });
      return work(sequence);
    });

  const encoded = new Map<string, number[]>();
  return {
    encode({ prompt, prefill }) {
      const key = `${prompt}\0${prefill}`;
      const ids = encoded.get(key) ?? [
        ...chat.encodeChat([{ role: "user", content: prompt }]),
        ...prefill.split(/(\n)/).flatMap((part) => model.tokenize(part, false, "trimLeadingSpace")),
      ];
      encoded.set(key, ids);
      return [...ids];
    },
    decode,
    choices: (ids, { prompt, temperature }) =>
      inSlot(prompt, async (sequence) => {
        const before = ids.slice(0, -1) as Token[];
        await sequence.adaptStateToTokens(before, false);
        const generateNext = { probabilities: true, options: { temperature, ...TRUNCATION } };
        const outputs = await sequence.controlledEvaluate([
          ...before.slice(sequence.nextTokenIndex),
          [ids.at(-1) as Token, { generateNext }],
        ]);
        const odds = [...(outputs.at(-1)?.next.probabilities ?? [])];
        return odds.map(([id, chance]) => [id, decode(id), Number(chance.toFixed(5))]);
      }),
    close: () => llama.dispose(),
  };
}
