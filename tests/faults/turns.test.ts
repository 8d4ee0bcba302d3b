import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { asCaller, currentCaller, fairLimit, turnToRead } from "../../src/core/turns.js";
import { Inspector } from "../../src/prm/inspector.js";
import { prepare } from "../../src/prm/prepare.js";
import { never } from "../support/prm.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("a fair limit", () => {
  it("gives a small caller the next free places, and keeps to its concurrency", async () => {
    const limit = fairLimit(4);
    const started = [];
    let [running, most] = [0, 0];
    const task = (name) =>
      limit(async () => {
        started.push(name);
        most = Math.max(most, ++running);
        await nextTurn();
        running--;
      });
    const large = asCaller(() => times(256, (index) => task(index)));
    const small = asCaller(() => times(2, () => task("small")));
    await Promise.all([...large, ...small]);
    expect(started.slice(4, 6)).toEqual(["small", "small"]);
    expect(started.filter((name) => name !== "small")).toEqual(times(256, (index) => index));
    expect(most).toBe(4);
  });

  it("lets a large caller finish under an endless stream of small ones", async () => {
    const limit = fairLimit(1);
    let [done, served] = [false, 0];
    const stream = async () => {
      for (; !done; served++) await asCaller(() => limit(() => nextTurn()));
    };
    const streams = times(3, stream);
    await asCaller(() => Promise.all(times(50, () => limit(() => nextTurn()))));
    done = true;
    await Promise.all(streams);
    expect(served).toBeGreaterThan(50);
    expect(served).toBeLessThanOrEqual(3 * 51);
  });

  it("runs each task as its own caller, and frees the place of one that fails", async () => {
    const limit = fairLimit(1);
    const failing = asCaller(() => limit(() => Promise.reject(new Error("No luck"))), 7);
    const next = asCaller(() => limit(async () => currentCaller()), 8);
    await expect(failing).rejects.toThrow("No luck");
    expect(await next).toBe(8);
  });
});

it("reads short texts in one turn of the event loop, and lets a newcomer in between long ones", async () => {
  const order = [];
  const read = (name, length) => turnToRead(["x".repeat(length)]).then(() => order.push(name));
  const turn = nextTurn().then(() => order.push("turn"));
  await Promise.all([...times(3, () => read("short", 100)), turn]);
  expect(order.splice(0)).toEqual(["short", "short", "short", "turn"]);

  const large = asCaller(() => times(20, () => read("long", 60_000)));
  await nextTurn();
  await Promise.all([...large, asCaller(() => read("small", 100))]);
  expect(order.indexOf("small")).toBeLessThanOrEqual(4);
});

it("inspects a small request before the rest of a large one, and while a long text is inspected", async () => {
  const inspector = new Inspector();
  const order = [];
  const inspect = (name, step) =>
    inspector.inspect(prepare({ problem: "Add.", steps: [step] }, {}), never).then(() => order.push(name));
  await Promise.all([
    ...asCaller(() => times(30, () => inspect("large", "2 + 2 = 4."))),
    asCaller(() => inspect("small", "2 + 3 = 5.")),
  ]);
  expect(order.splice(0).indexOf("small")).toBe(1);

  await Promise.all([inspect("long", "2 + 2 = 4. ".repeat(1_200)), inspect("short", "2 + 3 = 5.")]);
  expect(order).toEqual(["short", "long"]);
});
