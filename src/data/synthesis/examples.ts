import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../labelled.js";
import type { Draft, Source } from "./draft.js";
import { render } from "./style.js";

const TRIES = 8;
/** LLMs get word problems right more often than other maths. */
const FLAWED_SHARE: Record<Source["kind"], number> = { word: 0.12, prose: 0.5, rated: 0.5 };
const OFF_TOPIC_SHARE = 0.04;
/** A model's paragraph holds one or two calculations of a word problem, and up to four sentences of other maths. */
const LINES_PER_STEP: Record<Source["kind"], number> = { word: 2, prose: 4, rated: 4 };

/**
 * A sound solution and `flawed` others in the same style. They share their steps up to each error, which
 * makes them cheap to train on, and leaves the error as the only thing to tell them apart by.
 */
export function contrastSet(
  source: Source,
  peers: readonly Source[],
  flawed: number,
  random: Random,
): LabelledSolution[] {
  const seed = random.int(0, 2 ** 31);
  const drafts = [
    source.sound(random),
    ...Array.from({ length: flawed }, () => flawedDraft(source, peers, random)),
  ];
  return drafts.flatMap((draft) => (draft ? render(draft, LINES_PER_STEP[source.kind], seed) : []));
}

/** One solution, whose steps are wrong about as rarely as real ones are. */
export function naturalExample(source: Source, peers: readonly Source[], random: Random): LabelledSolution {
  const draft =
    (random.chance(FLAWED_SHARE[source.kind]) && flawedDraft(source, peers, random)) || source.sound(random);
  const example = render(draft, LINES_PER_STEP[source.kind], random.int(0, 2 ** 31));
  // Some errors, such as a given that is never used, show only once the answer is stated. Only in a word
  // problem is the error carried through to an answer that is known to be wrong.
  const blamesAnswer = source.kind === "word" && draft.wrongAt !== null;
  return blamesAnswer ? { ...example, labels: example.labels.with(-1, false) } : example;
}

function flawedDraft(source: Source, peers: readonly Source[], random: Random): Draft | null {
  const peer = random.pick(peers);
  if (random.chance(OFF_TOPIC_SHARE) && peer.problem !== source.problem) {
    return { ...peer.sound(random), problem: source.problem, wrongAt: 0 };
  }
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const draft = source.flawed(random);
    if (draft) return draft;
  }
  return null;
}
