import { z } from "zod";
import type { Scorer } from "../scorer.js";
import { judgeScores } from "./judge/scores.js";
import { general, genPrm, thinkPrm } from "./judge/styles.js";
import { poolingScores } from "./remote/pooling.js";
import type { RemoteSettings } from "./remote/settings.js";

interface RemoteScorer {
  /** What its entry in `prms` may hold, beside the fields of every remote PRM. Each value arrives as text. */
  readonly fields: z.ZodRawShape;
  open(settings: RemoteSettings): Scorer["score"];
}

const Count = z.coerce.number().int().min(1);
const judged = { votes: Count.max(256).optional(), "max-tokens": Count.optional() };

/** By `kind`. */
export const REMOTE_SCORERS = {
  vllm: {
    fields: { template: z.strictObject({ problem: z.string(), step: z.string() }).optional() },
    open: poolingScores,
  },
  judge: {
    fields: { ...judged, critique: z.stringbool().optional() },
    open: (settings) => judgeScores(general(settings.critique ?? true), settings),
  },
  thinkprm: { fields: judged, open: (settings) => judgeScores(thinkPrm, settings) },
  genprm: { fields: judged, open: (settings) => judgeScores(genPrm, settings) },
} satisfies Record<string, RemoteScorer>;

export type RemoteKind = keyof typeof REMOTE_SCORERS;
