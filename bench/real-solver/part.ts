// Searches over a real LLM's answers to GSM8K: ours, the plain vote, and its-hub's. Each stage resumes.
import { setMaxListeners } from "node:events";
import { progressOf } from "../../src/cli/terminal.js";
import { scoreOnce } from "../../src/eval/calibrate/scores.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { closing } from "../closing.js";
import { readFlags } from "../flags.js";
import { runLive, runPeers } from "./attempts.js";
import { measurePace } from "./pace.js";
import { report } from "./report.js";
import {
  Flags,
  openRecording,
  openSavedPrm,
  readPool,
  readProblems,
  type Setup,
  startServer,
} from "./setup.js";

const STAGES: Record<string, (setup: Setup) => Promise<void>> = {
  record,
  score,
  peers: runPeers,
  live: runLive,
  pace: measurePace,
  report,
};

/** The stages to run come before any flags. They take hours, so none runs unasked. */
export async function measureRealSolver(args: string[]): Promise<void> {
  const firstFlag = [...args, "--"].findIndex((arg) => arg.startsWith("--"));
  const names = Object.keys(STAGES).join(", ");
  if (firstFlag === 0) return console.log(`Name the stages to run, of: ${names}.`);
  const stages = args.slice(0, firstFlag).map((name) => {
    const stage = STAGES[name];
    if (stage) return stage;
    throw new Error(`There is no stage "${name}". Name some of: ${names}.`);
  });
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  // llama-server would outlive a process that a signal ended.
  const interrupt = (): void => stop.abort(new Error("Interrupted. Run it again to go on."));
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, interrupt);
  const setup = { ...readFlags(Flags, args.slice(firstFlag)), signal: stop.signal };
  for (const stage of stages) await stage(setup);
  for (const name of ["SIGINT", "SIGTERM"]) process.off(name, interrupt);
}

function record(setup: Setup): Promise<void> {
  return closing(async (hold) => {
    const { slots: concurrency, k, signal } = setup;
    const problems = (await readProblems(setup)).map(({ problem }) => problem);
    const { url } = hold(await startServer(setup));
    // On a busy machine, a first token waits for every slot's prompt.
    const solver = new OpenAiSolver({ url, dialect: "auto", concurrency, timeoutMs: 3_600_000 });
    const options = { concurrency, notify: console.error, onProgress: progressOf("samples") };
    await (await openRecording(setup)).record(solver, problems, k, options, signal);
  });
}

async function score(setup: Setup): Promise<void> {
  const pool = await readPool(setup);
  for (const name of setup.prms) {
    await closing(async (hold) => {
      const options = { onProgress: progressOf(`samples scored by ${name}`) };
      await scoreOnce(pool, hold(await openSavedPrm(name, setup)), {}, options, setup.signal);
    });
  }
}
