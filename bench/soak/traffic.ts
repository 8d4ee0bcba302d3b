import type { Random } from "../../src/core/random.js";
import { promptFor } from "../../src/solver/prompt.js";
import type { Model } from "../metered-solver/model.js";
import type { MeteredSolver } from "../metered-solver/server.js";
import { runningTotal } from "../scoring/workloads.js";

const STEPS = 10;
const TOKEN_MS = 10;
const LEAVING_SHARE = 0.02;
const LEAVES_AFTER_MS = 200;

/** An HTTP status, `left` for a client that gave up on purpose, or what went wrong. */
export type Outcome = string;

/** Writes the solution to any problem of `runningTotal`, a word at a time. */
export const counter: Model = {
  write({ prompt }) {
    const { steps } = runningTotal(Number(/holds (\d+) coins/.exec(prompt)?.[1]) - 1_000, STEPS);
    return [...steps.join("\n\n").split(/(?= )/), ""];
  },
};

/** Returns what sends one request of a mix. Each has a problem of its own, so that none is answered from the cache. */
export function mixedTraffic(url: string, solver: MeteredSolver, random: Random): () => Promise<Outcome> {
  let seed = 0;
  const fresh = () => runningTotal(++seed, STEPS);

  async function post(path: string, body: object): Promise<Outcome> {
    const signal = random.chance(LEAVING_SHARE) ? AbortSignal.timeout(LEAVES_AFTER_MS) : null;
    const headers = { "content-type": "application/json" };
    try {
      const reply = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body), signal });
      const text = await reply.text();
      if (reply.status === 429 && !reply.headers.has("retry-after")) return "429 without Retry-After";
      return reply.ok && text.includes('"error":') ? "200 that holds an error" : String(reply.status);
    } catch (error) {
      return signal?.aborted ? "left" : String((error as Error).cause ?? error);
    }
  }

  async function search(path: string, bodyFor: (problem: string) => object): Promise<Outcome> {
    const { problem } = fresh();
    const send = async () => ({ outcome: await post(path, bodyFor(problem)) });
    return (await solver.metered(problem, TOKEN_MS, send)).outcome;
  }

  const verify = () => post("/verify", fresh());
  const kinds = [
    ...Array<typeof verify>(6).fill(verify),
    () => post("/verify/batch", { items: Array.from({ length: 4 }, fresh) }),
    () => search("/solve", (problem) => ({ problem })),
    () => search("/solve", (problem) => ({ problem, strategy: "best_of_k", k: 4, stream: true })),
    () =>
      search("/v1/chat/completions", (problem) => ({
        model: "metered@auto:4",
        messages: [{ role: "user", content: promptFor(problem) }],
      })),
  ];
  return () => random.pick(kinds)();
}
