import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";

/** How much text is read before the event loop gets a turn. */
const CHARACTERS_A_TURN = 32_000;

const callers = new AsyncLocalStorage<number>();
let lastCaller = 0;

/** All that `work` starts, however much, counts as one caller in every queue that it waits in. */
export function asCaller<T>(work: () => T, caller = ++lastCaller): T {
  return callers.run(caller, work);
}

/** Work that was started outside `asCaller` is all caller 0's. */
export function currentCaller(): number {
  return callers.getStore() ?? 0;
}

export type Limit = <T>(task: () => Promise<T>) => Promise<T>;

interface Share {
  running: number;
  readonly waiting: (() => void)[];
}

/**
 * Runs `concurrency` tasks at once. A place that comes free goes to the waiting caller who holds the fewest, and
 * among equals to the one who has gone longest without. Each caller's own tasks start in order.
 */
export function fairLimit(concurrency: number): Limit {
  const shares = new Map<number, Share>();
  let running = 0;

  function startNext(): void {
    if (running === concurrency) return;
    let next: Share | undefined;
    for (const share of shares.values()) {
      if (share.waiting.length > 0 && (!next || share.running < next.running)) next = share;
    }
    if (!next) return;
    running++;
    next.running++;
    next.waiting.shift()?.();
  }

  return async (task) => {
    const caller = currentCaller();
    const share = shares.get(caller) ?? { running: 0, waiting: [] };
    shares.set(caller, share);
    await new Promise<void>((start) => {
      share.waiting.push(start);
      startNext();
    });
    try {
      return await task();
    } finally {
      running--;
      share.running--;
      // To the back of the line, behind those who came while it ran.
      shares.delete(caller);
      if (share.running + share.waiting.length > 0) shares.set(caller, share);
      startNext();
    }
  };
}

const oneReaderAtATime = fairLimit(1);
let charactersRead = 0;
let turn: Promise<void> | undefined;

/**
 * To be awaited before text is read, which blocks the thread. Short texts go on together. Once enough has been read,
 * the rest waits for later turns of the event loop, in which other callers get theirs.
 */
export function turnToRead(texts: readonly string[]): Promise<void> {
  return oneReaderAtATime(async () => {
    if (charactersRead >= CHARACTERS_A_TURN) await turn;
    turn ??= nextTurn().then(() => {
      [charactersRead, turn] = [0, undefined];
    });
    for (const text of texts) charactersRead += text.length;
  });
}
