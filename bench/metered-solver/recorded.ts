import { fingerprint } from "../../src/core/fingerprint.js";
import type { ResultsFile } from "../../src/data/results-file.js";
import type { Choice, Llm } from "./llm.js";
import type { Model, Turn } from "./model.js";

/** A model that never ends must not hold up a search that has stopped listening. */
const MOST_TOKENS_AHEAD = 48;

/**
 * Samples from `llm` at a fraction of the cost. It is asked once for the odds of the next token at each place in a
 * text, and those are kept in `file`. A search's n-th visit to a place draws that place's n-th lot. So the draws
 * within a search are independent, and all searches share their luck.
 */
export function recordedModel(llm: Llm, file: ResultsFile): Model {
  const recording = new Map<string, Promise<void>>();
  const starts = new Map<string, string>();
  const draw = (place: string, visit: number): Choice =>
    pick(file.found.get(place) as Choice[], lot(place, visit));

  const startOf = (turn: Turn): string => {
    const key = JSON.stringify(turn);
    const place = starts.get(key) ?? llm.encode(turn).reduce(after, String(turn.temperature));
    starts.set(key, place);
    return place;
  };

  /** Goes on as a first visitor will, while the model's attention state is at hand. */
  const record = async (turn: Turn, before: readonly number[], from: string): Promise<void> => {
    const ids = [...before];
    for (let place = from; ids.length < before.length + MOST_TOKENS_AHEAD && !file.found.has(place); ) {
      const choices = await llm.choices(ids, turn);
      file.append(place, choices);
      const [id, text] = draw(place, 0);
      if (text === "") return;
      ids.push(id);
      place = after(place, id);
    }
  };

  return {
    promptTokens: (turn) => llm.encode(turn).map(llm.decode),
    async *write(turn, visit) {
      const ids = llm.encode(turn);
      for (let place = startOf(turn); ; ) {
        // All of a search's samples wait together, or those on recorded paths would always finish first.
        while (recording.has(turn.prompt)) await recording.get(turn.prompt);
        if (!file.found.has(place)) {
          const recorded = record(turn, ids, place).finally(() => recording.delete(turn.prompt));
          recording.set(turn.prompt, recorded);
          await recorded;
        }
        const [id, text] = draw(place, visit(place));
        yield text;
        if (text === "") return;
        ids.push(id);
        place = after(place, id);
      }
    },
  };
}

function after(place: string, id: number): string {
  return fingerprint([place, id]);
}

/** Uniform in [0, 1). */
function lot(place: string, visit: number): number {
  return Number.parseInt(fingerprint([place, "lot", visit]).slice(0, 12), 16) / 16 ** 12;
}

function pick(choices: readonly Choice[], lot: number): Choice {
  let passed = 0;
  const chosen = choices.find(([, , chance]) => {
    passed += chance;
    return lot < passed;
  });
  // Rounded chances may add up to a little under 1.
  return chosen ?? (choices[0] as Choice);
}
