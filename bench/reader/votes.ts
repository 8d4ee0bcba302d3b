// Most votes come out the same whatever the scores, so a reader need only read the close ones.
import { join } from "node:path";
import { mean } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import type { Verifier } from "../../src/core/verifier.js";
import { withOutcome } from "../../src/data/outcomes.js";
import { readPools } from "../../src/data/pools.js";
import { gradeCandidates } from "../../src/eval/pool/score.js";
import { voteAccuracy } from "../../src/eval/vote.js";
import { openPrm } from "../../src/prm/open.js";
import { DEFAULT_TRUST } from "../../src/prm/recipe.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { select } from "../../src/search/select.js";
import { type Verified, verifyAll } from "./verified.js";

/** Each pool is gone through until it has given this many close votes. */
const CLOSE_VOTES = {
  "gsm8k-gpt3-k4": 100,
  "gsm8k-open-models-k8": 20,
  "math500-llama8b-k32": 14,
  "math500-llama8b-beams": 8,
  "mmlu-pro-k7": 10,
  "crux-k8": 4,
  "dates-k10": 4,
  "reasoning-gym-open-k6": 4,
};
export type PoolName = keyof typeof CLOSE_VOTES;
export const POOLS = Object.keys(CLOSE_VOTES) as PoolName[];
export const BEYOND_MATHS = POOLS.filter((name) => !/^(gsm8k|math)/.test(name));

const SAMPLES = 4;
/** A problem with a longer sample is passed over, whatever its vote. */
const LONGEST_CHARACTERS = 1_500;

/** A problem's samples, as a quick verifier sees them. */
export interface Vote {
  readonly samples: readonly Verified[];
  /** A tie is averaged. */
  readonly voted: number;
  /** Whether scores could make the choice right, and could make it wrong. */
  readonly isClose: boolean;
}

/** `stepwise-small`, made never to abstain. */
export async function everywhere(): Promise<StepVerifier> {
  return new StepVerifier({ ...(await openPrm({})).recipe, scope: "any", id: "stepwise-small" });
}

export async function readVotes(data: string, name: PoolName, quick: Verifier, scale = 1): Promise<Vote[]> {
  const [random, votes] = [new Random(0), [] as Vote[]];
  for (const whole of random.shuffled(await readPools(join(data, `pools/${name}.jsonl`)))) {
    if (votes.filter(({ isClose }) => isClose).length >= scale * CLOSE_VOTES[name]) break;
    const candidates = random.shuffled(whole.candidates).slice(0, SAMPLES);
    if (candidates.some(({ text }) => !text.trim() || text.length > LONGEST_CHARACTERS)) continue;
    const grades = gradeCandidates({ ...whole, candidates });
    const group = candidates.map(({ text }, at) => withOutcome(whole.problem, text, !!grades[at]?.correct));
    const samples = (await verifyAll(quick, [group])).flat();
    const chosenIf = (favoured: boolean): number =>
      chosen(samples.map((each) => rescored(each, Number(each.answerCorrect === favoured))));
    votes.push({ samples, voted: voteAccuracy(grades), isClose: chosenIf(true) !== chosenIf(false) });
  }
  return votes;
}

/** Whether the default rule picks a right sample. Where it leaves the pick to their order, each comes first once. */
export function chosen(samples: readonly Verified[]): number {
  return mean(
    samples.map((_, first) => {
      const turned = [...samples.slice(first), ...samples.slice(0, first)];
      const ballots = turned.map(({ verification }) => verification);
      return Number(turned[select(ballots, "weighted")?.index ?? 0]?.answerCorrect);
    }),
  );
}

function rescored(sample: Verified, score: number): Verified {
  return { ...sample, verification: { ...sample.verification, score, trust: DEFAULT_TRUST } };
}

/** The votes with the close ones verified anew. The rest come out as they did. */
export async function recounted(votes: readonly Vote[], verifier: Verifier): Promise<Vote[]> {
  const all: Vote[] = [];
  for (const vote of votes)
    all.push(vote.isClose ? { ...vote, samples: (await verifyAll(verifier, [vote.samples])).flat() } : vote);
  return all;
}
