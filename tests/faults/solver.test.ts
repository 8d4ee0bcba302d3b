import { afterAll, beforeEach, expect, it } from "vitest";
import { pens } from "../support/prm.js";
import { sendJson, startScriptedLlm } from "../support/scripted-llm.js";
import { startService } from "../support/service.js";

const refuse = (status) => (response) => sendJson(response, status, { error: { message: "Not now." } });
function streamThen(end) {
  return (response) => {
    const chunk = { choices: [{ index: 0, delta: { content: "The answer is \\boxed{7}" } }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(`data: ${JSON.stringify(chunk)}\n\n`, () => end(response));
  };
}
const FAULTS = {
  "a 429": refuse(429),
  "a 500": refuse(500),
  "a 503": refuse(503),
  silence: () => {},
  "a reset connection": (response) => response.destroy(),
  "a stream that breaks": streamThen((response) => response.destroy()),
  "a stream that stalls": streamThen(() => {}),
  "a stream that is not JSON": streamThen((response) => response.end("data: <html>\n\n")),
};

/** One is taken by each call, until none is left. */
const faults = [];
const llm = await startScriptedLlm({
  solution: "3 * 12 = 36 pens.\n\n36 - 5 = 31. The answer is \\boxed{31}.",
  intercept(response, { body }) {
    const fault = body && faults.shift();
    fault?.(response);
    return Boolean(fault);
  },
});
afterAll(() => llm.close());
const flags = ["--solver-timeout-seconds", "2", "--solver-retries", "0"];
const server = await startService(llm, flags, { atEnd: afterAll });
const search = (k) => server.post("/solve", { problem: pens.problem, strategy: "best_of_k", k });
beforeEach(() => void faults.splice(0));

it.each(Object.entries(FAULTS))("loses only the sample that meets %s", async (_, fault) => {
  faults.push(fault);
  const { status, body } = await search(4);
  expect(status).toBe(200);
  expect(body.candidates.map(({ answer }) => answer)).toEqual(["31", "31", "31"]);
  expect(body.lost.failed).toBe(1);
  await server.idle();
});

it("answers 502 when every sample is lost, stays ready, and serves the next search", async () => {
  faults.push(...Object.values(FAULTS));
  const { status, error } = await search(faults.length);
  expect([status, error.code]).toEqual([502, "solver_unavailable"]);
  expect((await server.call("GET", "/ready")).status).toBe(200);
  expect((await search(1)).body.answer).toBe("31");
  await server.idle();
});
