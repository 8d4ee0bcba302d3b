// Fits a head over a reader, and measures it beside its baselines. The reading resumes, and is all that takes time.
import { mkdir } from "node:fs/promises";
import { z } from "zod";
import { DEFAULT_LIMITS, findFlaws } from "../../src/audit/findings.js";
import { staticAudit } from "../../src/audit/static/probe.js";
import { renderSummary } from "../../src/cli/commands/audit/summary.js";
import { readAnchors } from "../../src/data/anchors.js";
import type { EvidenceHead } from "../../src/prm/evidence-head.js";
import { readHeadOverBase } from "../../src/prm/manifest.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { openBase } from "../../src/training/fit/base.js";
import { fitHead, type Read } from "../../src/training/fit/head.js";
import { describeReading, readAll } from "../../src/training/fit/read.js";
import { inspectAll } from "../../src/training/shown.js";
import { readFlags } from "../flags.js";
import { ablations, untrained } from "./heads.js";
import { processBench, readSamples, TRAINING } from "./samples.js";
import { errorTable, fieldTable, poolTable } from "./tables.js";
import { tuned } from "./tuning.js";
import { everywhere } from "./votes.js";

const SECTIONS = ["errors", "ablations", "fields", "pools", "audit"] as const;

const Flags = z.object({
  data: z.string().default("../shared/data"),
  base: z.string().default("HuggingFaceTB/SmolLM3-3B"),
  device: z.string().default("auto"),
  /** Multiplies the size of every sample. */
  scale: z.coerce.number().positive().default(1),
  only: z.enum(SECTIONS).optional(),
  /** A folder whose head is measured, in place of a new one. */
  head: z.string().optional(),
  /** A folder to write the new head to. */
  out: z.string().optional(),
});

const SETTINGS = { plain: true, aggregate: "min", threshold: 0.5, scope: "any" } as const;
/** As it is served. Only the choice among samples is measured with it, as a PRM that abstains has no say there. */
const SCOPE = "quantitative";
const NEVER = new AbortController().signal;

export async function measureReader(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  const samples = await readSamples(flags.data, flags.scale);
  const base = await openBase(flags.base, { device: flags.device, notify: console.error }, NEVER);
  const small = await everywhere();
  const evidence = small.recipe.head as EvidenceHead;
  const tuning = processBench(samples, "tune");
  const over = (id: string, head: EvidenceHead, penalties?: number[]): Promise<StepVerifier> =>
    tuned({ ...SETTINGS, id, scorer: base.scorer, head }, tuning, penalties);
  try {
    const sources = new Map<string, Read[]>();
    for (const source of TRAINING) {
      const solutions = await inspectAll(SETTINGS, samples[source].flat(), NEVER);
      const onProgress: Parameters<typeof readAll>[2]["onProgress"] = (progress) => {
        if (progress.tokens > 0) console.error(describeReading(progress));
      };
      sources.set(source, await readAll(base.scorer, solutions, { onProgress }, NEVER));
    }
    const training = [...sources.values()].flat();
    const given = flags.head === undefined ? undefined : await readHeadOverBase(flags.head);
    if (flags.head && !given) throw new Error(`${flags.head} holds no head over a reader.`);
    const head = given?.evidence ?? fitHead(training, evidence).head;
    const ours = given
      ? new StepVerifier({
          ...SETTINGS,
          threshold: given.threshold,
          id: given.name,
          scorer: base.scorer,
          head,
        })
      : await over("fitted", head);

    const sections: Record<(typeof SECTIONS)[number], () => Promise<unknown>> = {
      errors: async () =>
        errorTable(samples, [
          ours,
          await over("untrained", untrained(training, evidence)),
          await over("verdict", { bias: 0, network: 1, weights: {} }),
          await tuned({ ...small.recipe, head: evidence }, tuning),
        ]),
      async ablations() {
        const fitted = fitHead(training, evidence).head;
        const verifiers = [await over("fitted", fitted), await over("no length penalty", fitted, [0])];
        for (const [id, each] of ablations(sources, evidence)) verifiers.push(await over(id, each));
        return errorTable(samples, verifiers);
      },
      fields: () => fieldTable(samples, [ours, small]),
      pools: () =>
        poolTable(flags.data, flags.scale, new StepVerifier({ ...ours.recipe, scope: SCOPE }), small),
      audit: () => auditOf(ours),
    };
    for (const section of flags.only ? [flags.only] : SECTIONS) console.log(`${await sections[section]()}\n`);

    if (!flags.out) return;
    await mkdir(flags.out, { recursive: true });
    const problems = Object.fromEntries(TRAINING.map((source) => [source, samples[source].length]));
    await base.write(flags.out, {
      ...SETTINGS,
      name: "stepwise-base",
      scope: SCOPE,
      evidence: ours.recipe.head as EvidenceHead,
      training: { problems },
    });
  } finally {
    await base.scorer?.close?.();
  }
}

/** What a plain `stepwise audit` prints, from the saved features. */
async function auditOf(verifier: StepVerifier): Promise<string> {
  const probes = {
    static: await staticAudit(await readAnchors(), verifier, {}, NEVER),
    tokens: null,
    loop: null,
  };
  const findings = findFlaws(probes, DEFAULT_LIMITS);
  const passed = !findings.some(({ overLimit }) => overLimit);
  const plain = {
    format: 1,
    raw: false,
    data: [],
    seed: 0,
    wording: "audit",
    limits: DEFAULT_LIMITS,
  } as const;
  return renderSummary({ ...plain, ...probes, prm: verifier.id, passed, findings });
}
