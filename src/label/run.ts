import { StepwiseError } from "../core/errors.js";
import { fingerprint } from "../core/fingerprint.js";
import { Doubt } from "./doubt.js";
import { type Meter, StepwiseRow } from "./outcome.js";
import { Pass, type PassOptions } from "./pass.js";
import { type Setup, Store } from "./store.js";
import { type Summary, summarise } from "./summary.js";

/** Between rewrites of the file of rows. Each takes time in proportion to its size. */
const PUBLISH_MS = 30_000;

export interface LabelJob<Item> {
  readonly setup: Setup;
  readonly items: readonly Item[];
  /** If given, it runs on every item first, and the most doubtful are labelled first. */
  readonly doubt?: (item: Item, meter: Meter) => Promise<Doubt>;
  readonly label: (item: Item, meter: Meter, doubt?: Doubt) => Promise<StepwiseRow>;
}

export interface LabelOptions extends Omit<PassOptions, "onProgress"> {
  readonly out: string;
  readonly results: string;
  readonly notify?: (message: string) => void;
  readonly progress?: (noun: string) => PassOptions["onProgress"];
}

/** Labels what is not yet labelled. `failure` says why solutions failed, if any did in this run. */
export async function runLabelling<Item>(
  job: LabelJob<Item>,
  { out, results, concurrency, budget, notify, progress }: LabelOptions,
  signal: AbortSignal,
): Promise<{ summary: Summary; failure?: StepwiseError }> {
  const items = new Map(job.items.map((item) => [fingerprint(item), item]));
  const keys = [...items.keys()];
  const store = await Store.open(out, results, job.setup);
  const doubts = new Pass(store.results, "doubt", Doubt);
  const labels = new Pass(store.results, "label", StepwiseRow);
  if ([...labels.entries.keys()].some((key) => labels.isDone(key) && !items.has(key))) {
    const message = `${out} was begun on solutions that this run lacks. Go back to that input, or give --out a new file.`;
    throw new StepwiseError("invalid_config", message);
  }
  const finished = keys.filter((key) => labels.isDone(key)).length;
  if (finished > 0) notify?.(`Found ${finished} of ${keys.length} solutions in ${results}.`);

  let published = Number.NEGATIVE_INFINITY;
  const publish = async (): Promise<StepwiseRow[]> => {
    const rows = keys.flatMap((key) => labels.entries.get(key)?.value ?? []);
    // A solver may write the same solution twice.
    const lines = new Map(rows.map((row) => [JSON.stringify(StepwiseRow.parse(row)), row]));
    if (rows.length > 0) published = performance.now();
    await store.publish([...lines.keys()]);
    return [...lines.values()];
  };

  const doubtOf = (key: string): Doubt | undefined => doubts.entries.get(key)?.value;
  const { doubt, label } = job;
  let rows: StepwiseRow[];
  try {
    if (doubt) {
      const options = { concurrency, onProgress: progress?.("solutions scored") };
      await doubts.run(keys, (key, meter) => doubt(items.get(key) as Item, meter), options, signal);
    }
    const margin = (key: string): number => doubtOf(key)?.margin ?? 0;
    const queue = doubt ? keys.filter(doubtOf).sort((a, b) => margin(a) - margin(b)) : keys;
    const report = progress?.("solutions");
    const onProgress = async (done: number, total: number): Promise<void> => {
      report?.(done, total);
      if (performance.now() - published > PUBLISH_MS) await publish();
    };
    const work = (key: string, meter: Meter) => label(items.get(key) as Item, meter, doubtOf(key));
    await labels.run(queue, work, { concurrency, budget, onProgress }, signal);
  } finally {
    rows = await publish();
  }
  const summary = summarise(job.items.length, keys, rows, doubts, labels);
  return { summary, failure: labels.failure ?? doubts.failure };
}
