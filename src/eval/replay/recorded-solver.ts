import type { ExtendOptions, Path, Solver } from "../../core/solver.js";
import { Certainty } from "../../solver/certainty.js";
import type { Clock } from "./clock.js";

export interface RecordedSample {
  readonly text: string;
  readonly tokens: number;
  readonly certainties?: readonly number[];
  /** The solver did not end it. */
  readonly cut?: boolean;
  /** How long it took, in any unit. By default, its tokens. */
  readonly time?: number;
}

/** Gives the samples in their order, each at an even pace. Past their end they cost as much again, and hold nothing. */
export function recordedSolver(samples: readonly RecordedSample[], clock: Clock): Solver {
  let drawn = 0;
  const next = (): RecordedSample => {
    const sample = samples[drawn % samples.length] as RecordedSample;
    return drawn++ < samples.length ? sample : { ...sample, text: "", cut: true };
  };
  return {
    name: "replay",
    extend: (path, options, signal) =>
      Array.from({ length: options.n }, () => write(path, next(), options, clock, signal)),
  };
}

async function write(
  path: Path,
  { text, tokens, certainties, cut, time = tokens }: RecordedSample,
  { maxTokens, certainty: asked, onText, onUsage }: ExtendOptions,
  clock: Clock,
  signal: AbortSignal,
): Promise<Path> {
  const [start, end] = [clock.now, Math.min(1, maxTokens / tokens)];
  const certainty = asked && certainties && new Certainty(asked.window);
  // Places in the sample, as shares of it, at which something may happen.
  const paragraphs = onText ? [...text.matchAll(/\n\n/g)].map(({ index }) => (index + 2) / text.length) : [];
  const lows = asked?.least && certainties ? newLows(certainties, asked.window) : [];
  const stops = [...paragraphs, ...lows].filter((share) => share < end).sort((a, b) => a - b);
  let written = 0;
  try {
    for (const share of [...stops, end]) {
      await clock.sleep(start + share * time - clock.now, signal);
      written = share;
      const upTo = Math.round(share * (certainties?.length ?? 0));
      for (const each of certainties?.slice(certainty?.tokens.length, upTo) ?? []) certainty?.add(each);
      if (certainty?.isBelow(asked?.least?.())) break;
      if (share < end) onText?.(text.slice(0, Math.round(share * text.length)));
    }
    return {
      ...path,
      text: path.text + text.slice(0, Math.round(written * text.length)),
      state: written < 1 || cut ? "cut" : "finished",
      tokens: path.tokens + Math.round(written * tokens),
      ...(certainty && { certainties: certainty.tokens }),
      ...(written < end && { extras: { weak: true } }),
    };
  } finally {
    const share = signal.aborted && time > 0 ? (clock.now - start) / time : written;
    onUsage({ calls: 1, promptTokens: 0, completionTokens: Math.round(share * tokens) });
  }
}

/** Only where its certainty falls to a new low need a sample be looked at. */
function newLows(certainties: readonly number[], window: number): number[] {
  const certainty = new Certainty(window);
  let lowest = Number.POSITIVE_INFINITY;
  return certainties.flatMap((each, at) => {
    certainty.add(each);
    if (!certainty.isBelow(lowest)) return [];
    lowest = certainty.lowest;
    return [(at + 1) / certainties.length];
  });
}
