import { StepwiseError } from "../../core/errors.js";
import { validate } from "../../core/validate.js";
import { Template } from "../../prm/template.js";
import type { HeadRows } from "../../python/import-verbs.js";
import type { TrainerWorker } from "../../python/worker.js";
import type { Chat, Description } from "./description.js";

// What a description leaves to the model's tokenizer.

const REPLY = "{reply}";

export async function templateOf(
  worker: TrainerWorker,
  { template, chat }: Description,
  bos: string,
  signal: AbortSignal,
): Promise<Template> {
  const found = chat
    ? await fromChat(worker, chat, signal)
    : { ...template, problem: template?.problem.replace("{bos}", () => bos) };
  return validate(Template, found, { code: "invalid_model", subject: "The model's template" });
}

/** Renders three turns, and cuts them where the replies go. */
async function fromChat(worker: TrainerWorker, chat: Chat, signal: AbortSignal): Promise<Template> {
  const messages = [chat.first_turn, chat.turn, chat.turn].flatMap((content) => [
    { role: "user", content },
    { role: "assistant", content: REPLY },
  ]);
  const { text } = await worker.call("importer.chat", { messages }, signal);
  const [opening = "", second, third] = text.split(REPLY);
  // A space belongs to the word after it.
  const cut = opening.search(/ *\{step\}/);
  if (cut < 0 || second === undefined || second !== third) {
    throw new StepwiseError(
      "invalid_model",
      "The model's chat template does not write every turn alike. Give a --manifest with a `template`.",
    );
  }
  return {
    problem: opening.slice(0, cut).replaceAll("{number}", "1"),
    first_step: opening.slice(cut),
    step: chat.reply + second,
    encoding: { problem: "joint", step: "joint" },
  };
}

/** An output that is named by a word is that of the word's first token. */
export async function rowsOf(
  worker: TrainerWorker,
  { head }: Description,
  signal: AbortSignal,
): Promise<HeadRows> {
  const rowOf = async (output: string | number | undefined): Promise<number | undefined> =>
    typeof output === "string"
      ? (await worker.call("importer.encode", { texts: [[output]] }, signal)).ids[0]?.[0]
      : output;
  const [correct, incorrect] = [await rowOf(head.correct), await rowOf(head.incorrect)];
  if (head.correct !== undefined && (correct === incorrect || [correct, incorrect].includes(undefined))) {
    throw new StepwiseError(
      "invalid_model",
      `The head cannot tell \`${head.correct}\` from \`${head.incorrect}\` by their first tokens. Give two ids in a --manifest.`,
    );
  }
  return { layers: head.layers, correct, incorrect };
}
