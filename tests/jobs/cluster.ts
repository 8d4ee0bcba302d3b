import { expect, onTestFinished } from "vitest";
import { StepwiseClient } from "../../src/client/index.js";
import { packagePath } from "../../src/core/package-path.js";
import { startServer } from "../support/cli.js";
import { patiently } from "../support/operations.js";
import { sendJson, startScriptedLlm } from "../support/scripted-llm.js";

const SMALL = ["--threads", "1", "--device", "cpu"];
const QUICK = ["--job-lock-seconds", "1", "--job-retry-seconds", "0.05"];

export const solveJob = (problem: string) =>
  ({ type: "solve", request: { problem, strategy: "best_of_k", k: 1 } }) as const;

/** It doubles the number in a problem. It holds one that says "stuck" until `release`, and refuses one that says "broken". */
export async function startSolver(atEnd = onTestFinished, tokenDelayMs = 0) {
  const held = new Map();
  const solve = (prompt) => `The answer is \\boxed{${2 * Number(/Double (\d+)/.exec(prompt)?.[1])}}.`;
  const answer = (response, prompt) =>
    sendJson(response, 200, { choices: [{ message: { content: solve(prompt) }, finish_reason: "stop" }] });
  const llm = await startScriptedLlm({
    tokenDelayMs,
    solution: ({ prompt }) => solve(prompt),
    intercept(response, { body }) {
      const prompt = JSON.stringify(body ?? "");
      if (prompt.includes("broken")) return sendJson(response, 401, { error: { message: "No." } });
      if (!solver.sticks || !prompt.includes("stuck")) return false;
      held.set(
        response.once("close", () => held.delete(response)),
        prompt,
      );
      return true;
    },
  });
  atEnd(llm.close);
  const solver = {
    url: llm.url,
    sticks: true,
    get stuck() {
      return held.size;
    },
    release(reply = answer) {
      solver.sticks = false;
      for (const [response, prompt] of held) reply(response, prompt);
    },
  };
  return solver;
}

export async function startReplica(redis, args = [], atEnd = onTestFinished) {
  const server = await startServer([...SMALL, "--redis-url", redis.url, ...args], undefined, atEnd);
  const client = new StepwiseClient({ url: server.url });
  async function ended(id) {
    await expect.poll(async () => (await client.getJob(id)).finished_at, patiently).toBeTruthy();
    return client.getJob(id);
  }
  return { ...server, client, ended };
}

export async function startWorker(redis, solver, args = [], atEnd = onTestFinished) {
  const command = [process.execPath, packagePath("dist/cli/main.js"), "worker"];
  const links = ["--redis-url", redis.url, "--solver-url", solver.url, "--solver-model", "scripted"];
  const worker = await startServer([...SMALL, ...QUICK, ...links, ...args], command, atEnd);
  const logged = () => worker.output().match(/^\{.*"outcome".*\}$/gm) ?? [];
  return {
    ...worker,
    kill: () => process.kill(-worker.pid, "SIGKILL"),
    attempts: () => logged().map((line) => JSON.parse(line)),
  };
}

export async function metricsOf({ url }) {
  return (await fetch(`${url}/metrics`)).text();
}
