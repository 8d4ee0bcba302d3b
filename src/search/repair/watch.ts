import type { ExtendOptions, Path, Solver } from "../../core/solver.js";
import { joined } from "../../solver/step-cut.js";
import { startSamples } from "../../solver/waiting.js";
import { rewritten, wholeParagraphs } from "../reading.js";

/** Each verdict reads the whole text, so one for every paragraph of a very long sample would be quadratic. */
const LEAST_GROWTH = 1.03;

/** Whether a sample that has written these whole paragraphs should be cancelled. */
export type StopAt = (text: string) => Promise<boolean>;

/**
 * As `solver.extend`, but each sample is judged while it streams. One that is stopped comes back open, with the
 * text that was judged. The solver is never held up for a verdict, so what it writes meanwhile is spent and counted.
 */
export function extendWatched(
  solver: Solver,
  path: Path,
  options: ExtendOptions,
  stopAt: StopAt,
  signal: AbortSignal,
): Promise<Path>[] {
  return startSamples(options, signal, async (seed, signal) => {
    const stop = new AbortController();
    let written = path;
    let judged = path.text;
    let judging = false;
    let ended = false;

    // One verdict at a time, on the latest text, so that a fast solver cannot pile up work.
    const judge = async (): Promise<void> => {
      judging = true;
      while (!ended && wholeParagraphs(written.text).length > judged.length * LEAST_GROWTH) {
        judged = wholeParagraphs(written.text);
        if (await stopAt(judged)) return stop.abort();
      }
      judging = false;
    };
    const watched: ExtendOptions = {
      ...options,
      n: 1,
      seed,
      onText(added) {
        written = { ...written, text: joined(path, added) };
        // The finished sample is judged again, and a failure is reported then.
        if (!judging) judge().catch(() => {});
      },
      onUsage(usage) {
        written = { ...written, tokens: written.tokens + usage.completionTokens };
        options.onUsage(usage);
      },
    };

    try {
      return await (solver.extend(path, watched, AbortSignal.any([signal, stop.signal]))[0] as Promise<Path>);
    } catch (error) {
      if (signal.aborted || !stop.signal.aborted) throw error;
      return rewritten(written, judged, "open");
    } finally {
      ended = true;
    }
  });
}
