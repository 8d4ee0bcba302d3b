import { join } from "node:path";
import type { Run } from "../../core/run-schema.js";
import { cannotStore, makeFolder } from "../../core/storage/files.js";
import type { Feedback } from "../../data/feedback.js";
import type { VersionedPrm } from "../../store/versions/versioned-prm.js";
import type { Job, Progress } from "./protocol.js";
import { runInProcess } from "./run-process.js";

export interface RunSetup {
  /** Lends the PRM of that name. A command need not keep it loaded in between. */
  readonly withPrm: <T>(name: string, use: (prm: VersionedPrm) => Promise<T>) => Promise<T>;
  readonly feedback: Feedback;
  readonly machine: Pick<Job, "trainLayers" | "device" | "threads" | "cacheDir" | "solver">;
  readonly keepVersions: number;
  readonly onProgress: (run: Run, progress: Progress) => void;
  readonly onEnd?: (run: Run) => void;
}

export interface Attempt {
  readonly run: Run;
  /** The run's own, and removed after it. */
  readonly staging: string;
  readonly update: (changes: Partial<Run>) => Promise<void>;
}

/** One run, from the live version to a verdict. Only what passes the gate leaves the staging folder. */
export async function perform(
  { run, staging, update }: Attempt,
  { withPrm, feedback, machine, keepVersions, onProgress }: RunSetup,
  signal: AbortSignal,
): Promise<Pick<Run, "status" | "reason">> {
  const report = (progress: Progress): void => {
    if ("round" in progress) run.curve.push(progress.round);
    if ("phase" in progress) void update({ ...progress, progress: undefined });
    if ("notice" in progress && run.phase !== "preparing") run.progress = progress.notice;
    onProgress(run, progress);
  };
  const { store, parent } = await withPrm(run.prm, async (prm) => {
    await prm.catchUp();
    return { store: prm.store, parent: prm.live.version };
  });
  await update({ parent });

  const [out, corrections] = [join(staging, "candidate"), join(staging, "feedback.jsonl")];
  const rows = await makeFolder(staging)
    .then(() => feedback.snapshot(corrections, (notice) => report({ notice, isWarning: true })))
    .catch((cause) => Promise.reject(cannotStore(cause)));
  const job: Job = {
    ...machine,
    base: store.folderOf(parent),
    out,
    data: run.data,
    gateData: run.gate_data,
    feedback: rows > 0 ? corrections : undefined,
    generator: run.generator,
    seed: run.seed,
    maxSeconds: run.max_seconds,
  };
  const { lineage, gate } = await runInProcess(job, report, signal);
  await update({ lineage, gate, progress: undefined });
  if (!gate.passed) return { status: "rejected", reason: gate.reasons.join(" ") };

  report({ phase: "storing" });
  const version = await store.add(out, parent, {
    created_at: new Date().toISOString(),
    run: run.id,
    lineage,
    gate,
  });
  await update({ version });
  signal.throwIfAborted();
  const promoted = run.promote && (await withPrm(run.prm, (prm) => prm.activate(version, parent)));
  await store.prune(keepVersions, version).catch((error) => {
    report({ notice: `Old versions were not pruned. ${cannotStore(error).message}`, isWarning: true });
  });
  if (promoted) return { status: "promoted", reason: null };
  const reason = run.promote
    ? `The candidate beat version ${parent}, but that is no longer the live one.`
    : "The run was asked not to promote its candidate.";
  return { status: "passed", reason };
}
