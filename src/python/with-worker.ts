import { ensurePython, type PythonOptions } from "./environment.js";
import { TrainerWorker } from "./worker.js";

export interface WorkerOptions extends Pick<PythonOptions, "cacheDir" | "notify"> {
  /** One that is already running, which is left open. */
  readonly worker?: TrainerWorker;
}

export async function withWorker<T>(
  { worker: given, cacheDir, notify }: WorkerOptions,
  signal: AbortSignal,
  work: (worker: TrainerWorker) => Promise<T>,
): Promise<T> {
  if (given) return work(given);
  const worker = new TrainerWorker(await ensurePython({ cacheDir, notify, signal }));
  return work(worker).finally(() => worker.close());
}
