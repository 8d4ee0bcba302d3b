import { StepwiseError } from "../../core/errors.js";
import type { GateReport } from "../../core/gate-schema.js";
import type { Round } from "../../core/round-schema.js";
import { DEFAULT_RUN_SECONDS, type Run, SOLVER } from "../../core/run-schema.js";
import { Feedback } from "../../data/feedback.js";
import { counted, decimal, gain, percent } from "../../eval/format.js";
import { withVersions } from "../../store/versions/versioned-prm.js";
import { RunSupervisor } from "../../training/runs/supervisor.js";
import { dataDirOf } from "../data-dir.js";
import type { Settings } from "../flag.js";
import { solverOptionsOf, trainablePrm, withPrm } from "../open-models.js";
import { paragraphs, table } from "../table.js";
import { notify, print, printable, throttledNotify } from "../terminal.js";
import type { commonFlags, runOnlyFlags } from "./train-flags.js";

/** A run as the server makes them. A server on the same data folder takes up what it promotes. */
export async function trainRun(
  settings: Settings<typeof commonFlags & typeof runOnlyFlags>,
  signal: AbortSignal,
): Promise<void> {
  const { data, gateData, generator, seed, promote, trainLayers, threads, keepVersions } = settings;
  const { name, folder } = await trainablePrm({ ...settings, device: settings.trainDevice });
  const chosen = { prm: name, prms: new Map([[name, { folder }]]) };
  const dataDir = dataDirOf(settings);
  const tellRound = throttledNotify(10);
  const runs = new RunSupervisor(dataDir, {
    withPrm: (_, use) =>
      withPrm(
        { ...settings, ...chosen, device: "cpu", prefixCacheMb: 16, prmStallSeconds: undefined },
        ({ prm }) => use(withVersions(prm)),
      ),
    feedback: new Feedback(dataDir),
    machine: {
      trainLayers,
      device: settings.trainDevice,
      threads,
      cacheDir: settings.cacheDir,
      solver: generator === SOLVER ? solverOptionsOf(settings) : undefined,
    },
    keepVersions,
    onProgress: (_, progress) => {
      if ("round" in progress) tellRound(renderRound(progress.round));
      else notify("notice" in progress ? progress.notice : `Phase: ${progress.phase}.`);
    },
  });

  const max_seconds = settings.maxSeconds ?? DEFAULT_RUN_SECONDS;
  const plan = { prm: name, data, gate_data: gateData, generator, seed, promote, max_seconds };
  const { run, done } = await runs.submit({ trigger: "command", ...plan });
  // A run that ends first cannot be cancelled, and its own end is reported.
  const cancel = (): void => void runs.cancel(run.id).catch(() => {});
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  await done;

  if (settings.json) print(JSON.stringify(run));
  if (run.status === "failed" || run.status === "cancelled")
    throw new StepwiseError("trainer_failed", run.reason ?? "");
  if (!settings.json) print(paragraphs(run.gate !== null && renderGate(run.gate), printable(verdictOf(run))));
}

function renderRound({ round, seconds, fooled, sound_passed }: Round): string {
  return `Round ${round}, ${Math.round(seconds)} s: the PRM was fooled by ${percent(fooled)}% of attempts, and passed ${percent(sound_passed)}% of correct steps.`;
}

export function renderGate({ live, candidate, held_out, suites }: GateReport): string {
  const source = { gate_data: "the gate data", data: "the training data", generated: "generated data" }[
    held_out.source
  ];
  const rows = suites.map((suite) => [
    suite.split ? `${suite.name} (${suite.split})` : suite.name,
    decimal(suite.live ?? Number.NaN),
    decimal(suite.candidate ?? Number.NaN),
    suite.difference ? gain(suite.difference, decimal) : "-",
    suite.verdict,
  ]);
  return paragraphs(
    `${candidate} against ${live}, on ${counted(held_out.problems, "held-out problem")} from ${source}:`,
    table([["Suite", "Live", "Candidate", "Difference [95%]", "Verdict"], ...rows]),
  );
}

function verdictOf({ status, prm, parent, version, reason, gate }: Run): string {
  if (status === "promoted") return `Promoted: ${prm}@${version} is live.`;
  if (status === "passed") return `Passed: ${prm}@${version} is stored, and not live. ${reason}`;
  return [`Rejected: ${prm}@${parent} stays live.`, ...(gate?.reasons ?? []).map((each) => `- ${each}`)].join(
    "\n",
  );
}
