import { labelByConsensus } from "../../../label/by-consensus.js";
import { formalItems, formalKinds, labelFormally } from "../../../label/by-formal.js";
import { type JudgeOptions, labelByJudge } from "../../../label/by-judge.js";
import { labelByRollout } from "../../../label/by-rollout.js";
import { openLean } from "../../../label/formal/lean.js";
import { z3Prover } from "../../../label/formal/z3.js";
import type { Setup } from "../../../label/store.js";
import { type CommandGroup, command } from "../../command.js";
import { choice, integer, repeated, withDefault } from "../../flag.js";
import { fileFlags, judgeFlags, labelFlags, rolloutFlags } from "./flags.js";
import { label, labelFile } from "./harness.js";
import { type Llms, nameOf, withLlms } from "./llms.js";

const SUMMARY =
  "--json counts `solutions`, `kept`, `dropped`, `failed`, `not_begun`, `steps` and `usage`, over " +
  "all runs on the file. A solution is dropped as `no_steps`, `too_long`, `sample_cut` or " +
  "`rollouts_cut` (see --max-sample-tokens), `no_verdict` (in the judge's three tries), " +
  "`disagreed`, `undecided` (by the prover) or `repeated`. One whose calls failed is tried again by " +
  "the next run, and the exit code is 1.";

const formalCommand = command({
  usage: "formal",
  description: "Generate logic and word problems, and label their solutions' steps with a theorem prover",
  notes:
    "A valid step that builds on a wrong one is correct. Each row has the `kind` of its problem. " +
    `Lean needs no Mathlib, and conda-forge has it as lean4.\n\n${SUMMARY}`,
  flags: {
    count: withDefault(1000, integer("problems to generate", 1, 1_000_000)),
    kind: repeated(choice(formalKinds, "the kinds of problem, all by default")),
    stepsFrom: withDefault("generator", choice(["generator", "solver"], "who writes the solutions")),
    prover: withDefault("z3", choice(["z3", "lean"], "who checks each step; `lean` must be on the PATH")),
    ...labelFlags,
    concurrency: integer("solutions labelled at once (default: 4, or 64 with Lean)", 1, 1024),
  },
  run: (settings, _, signal) =>
    withLlms(settings, async (llms) => {
      const { count, kind, stepsFrom, seed } = settings;
      const kinds = formalKinds.filter((each) => kind.length === 0 || kind.includes(each));
      const sampling = stepsFrom === "solver" ? llms.sampling : undefined;
      const byLean = settings.prover === "lean";
      const prover = byLean ? await openLean(signal) : z3Prover;
      // Lean is slow to start, and the solutions in hand share each process.
      const { concurrency = byLean ? 64 : 4 } = settings;
      const setup = {
        "the method": byLean ? "formal --prover lean" : "formal",
        "--kind": kinds.join(" "),
        "--steps-from": stepsFrom,
        ...(sampling && (await llms.solverSetup(signal))),
      };
      const items = formalItems(count, kinds, seed);
      await label(
        { setup, items, label: (item, meter) => labelFormally(item, { prover, sampling }, meter) },
        { ...settings, concurrency },
        signal,
      );
    }),
});

const rolloutCommand = command({
  usage: "rollout <file>",
  description: "Label each step by whether the solver can still reach the known answer from it",
  notes:
    "Each row has, for each step, its `rollouts`, those that `reached` the answer, and their share " +
    "as `soft_labels`. With --least-sure, a solution is cut after its doubtful step, bisection " +
    `finds the first error, and there are no soft labels.\n\n${SUMMARY}`,
  flags: { ...rolloutFlags, ...fileFlags },
  run: ({ rollouts, ...settings }, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: true },
      settings,
      async ({ sampling }) => ({
        setup: { "the method": "rollout", "--rollouts": rollouts },
        label: (solution, meter) => labelByRollout(solution, { ...sampling, rollouts }, meter),
      }),
      signal,
    ),
});

const judgeCommand = command({
  usage: "judge <file>",
  description: "Have an LLM find each solution's first wrong step",
  notes: SUMMARY,
  flags: { ...judgeFlags, ...fileFlags },
  run: (settings, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: false },
      settings,
      async (llms) => {
        const { judging, setup } = await judgeOf(llms, settings, signal);
        return {
          setup: { "the method": "judge", ...setup },
          label: (solution, meter) => labelByJudge(solution, judging, meter),
        };
      },
      signal,
    ),
});

const consensusCommand = command({
  usage: "consensus <file>",
  description: "Keep the solutions on whose first error a judge and rollouts agree",
  notes: SUMMARY,
  flags: { ...rolloutFlags, ...judgeFlags, ...fileFlags },
  run: ({ rollouts, ...settings }, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: true },
      settings,
      async (llms) => {
        const { judging, setup } = await judgeOf(llms, settings, signal);
        const options = { judging, rolling: { ...llms.sampling, rollouts } };
        return {
          setup: { "the method": "consensus", "--rollouts": rollouts, ...setup },
          label: (solution, meter) => labelByConsensus(solution, options, meter),
        };
      },
      signal,
    ),
});

export const labelCommands: CommandGroup = {
  usage: "label",
  description: "Label the steps of solutions, as TRL's stepwise rows: by a prover, by rollouts, or by an LLM",
  commands: [formalCommand, rolloutCommand, judgeCommand, consensusCommand],
};

async function judgeOf(
  { judge }: Llms,
  { judgeMaxTokens: maxTokens, seed }: { judgeMaxTokens: number; seed: number },
  signal: AbortSignal,
): Promise<{ judging: JudgeOptions; setup: Setup }> {
  const setup = { "the judge": await nameOf(judge, signal), "--judge-max-tokens": maxTokens };
  return { judging: { judge, maxTokens, seed }, setup };
}
