import { afterAll, expect, it } from "vitest";
import { StepwiseClient } from "../../src/client/index.js";
import { Endpoint } from "../../src/solver/openai/endpoint.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { drive, root } from "./helpers.js";

// Node's `fetch` gives up after 300 s of silence, whatever its caller would wait. Here that limit is made 0.1 s.
const SILENCE_MS = 2_500;
const reply = JSON.stringify({ choices: [{ message: { content: "Late." }, finish_reason: "stop" }] });
const llm = await startScriptedLlm({
  solution: "",
  intercept(response, { path }) {
    response.setHeader("content-type", "application/json");
    if (path.startsWith("/v1/body")) response.flushHeaders();
    return Boolean(setTimeout(() => response.end(reply), SILENCE_MS));
  },
});
// The first use of one of its classes loads `fetch`, which then sets up its dispatcher.
new Headers();
const DISPATCHER = Symbol.for("undici.globalDispatcher.1");
const usual = globalThis[DISPATCHER];
globalThis[DISPATCHER] = new usual.constructor({ headersTimeout: 100, bodyTimeout: 100 });
afterAll(() => {
  globalThis[DISPATCHER] = usual;
  return llm.close();
});

it.concurrent.each(["headers", "body"])("waits for the %s past Node's own limit", async (part) => {
  const url = `${llm.url}/${part}`;
  const solver = new OpenAiSolver({ url, model: "m", dialect: "openai", retries: 0, timeoutMs: 900_000 });
  const { signal } = new AbortController();
  const [plain, ...ours] = await Promise.all([
    fetch(url)
      .then((late) => late.text())
      .catch((error) => error.cause.code),
    drive(solver).one(root),
    solver.relay({ path: "/chat/completions", body: {} }, async (read) => read, signal),
    solver.chat([], { maxTokens: 9, temperature: 0 }, signal),
    new Endpoint(url, undefined, 900_000, "prm").post({ path: "/pooling", body: {} }, signal),
    new StepwiseClient({ url }).verify({ problem: "Wait.", steps: ["1"] }),
  ]);
  expect(plain).toBe(`UND_ERR_${part.toUpperCase()}_TIMEOUT`);
  for (const result of ours) expect(JSON.stringify(result)).toContain("Late.");
});
