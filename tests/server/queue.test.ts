import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { limits } from "../../src/core/limits.js";
import { asCaller, currentCaller } from "../../src/core/turns.js";
import { Queue } from "../../src/server/limits/queue.js";

const { signal } = new AbortController();
const tooSlow = { code: "overloaded", limit: "queue-seconds", retryAfter: 1 };

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => vi.useRealTimers());

/** A queue with a wait of 10 s at most, whose one place is taken until `release`. */
function busyQueue() {
  const depths = [];
  const queue = new Queue({ ...limits, running: 1, queueSeconds: 10 }, (depth) => depths.push(depth));
  let release;
  queue.run(signal, () => new Promise((resolve) => (release = resolve)));
  const send = (name) => queue.run(signal, async () => name).catch((error) => error);
  return { send, release, depths };
}

it("refuses a request that has waited its limit, and serves the one behind it", async () => {
  const { send, release, depths } = busyQueue();
  const first = send("first");
  await vi.advanceTimersByTimeAsync(4_000);
  const second = send("second");
  await vi.advanceTimersByTimeAsync(6_000);
  expect(await first).toMatchObject(tooSlow);

  release();
  expect(await second).toBe("second");
  expect(depths).toEqual([0, 1, 2, 1, 0]);
  expect(vi.getTimerCount()).toBe(0);
});

it("refuses new requests at once while the first has waited over half of the limit", async () => {
  const { send, release } = busyQueue();
  const first = send("first");
  await vi.advanceTimersByTimeAsync(5_001);
  expect(await send("refused")).toMatchObject(tooSlow);

  release();
  expect(await first).toBe("first");
  expect(await send("later")).toBe("later");
});

it("runs a request that has waited as its own caller, and not as the one whose place it takes", async () => {
  const queue = new Queue({ ...limits, running: 1 }, () => {});
  const callers = [1, 2, 3].map((caller) =>
    asCaller(() => queue.run(signal, async () => currentCaller()), caller),
  );
  expect(await Promise.all(callers)).toEqual([1, 2, 3]);
});
