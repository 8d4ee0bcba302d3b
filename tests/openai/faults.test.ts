import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";
import { patiently } from "../support/operations.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { startService } from "../support/service.js";
import { contentOf, dataOf, event, RIGHT, SSE, user } from "./service.js";

const SECRET = "Zanzibar quokkas hoard 7 velvet umbrellas";
const chunk = (data) => `data: ${JSON.stringify(data)}\n\n`;
const failures = {
  "an error": chunk({ error: { message: "Out of memory" } }),
  "an error as a text": chunk({ error: "Out of memory" }),
  "an error event": `event: error\n${chunk({ message: "Out of memory" })}`,
  "an error that quotes the prompt": chunk({ error: { message: `Cannot parse ${SECRET}` } }),
  "bad JSON": `data: ${SECRET}\n\n`,
  "bad JSON in a named event": `event: thread.run\ndata: {"prompt": "${SECRET}\n\n`,
  "JSON that is no object": chunk(SECRET),
  abort: event({}, "abort"),
};
/** Each writes on until it is hung up on. */
const floods = {
  "in words": () => event({ content: "and on " }),
  "in pages": () => event({ content: "and on ".repeat(10_000) }),
  "in thought": () => event({ reasoning_content: "and on ".repeat(1_000) }),
  "in one line": (count) => (count ? "" : "data: ") + "x".repeat(2 ** 20),
};

const open = new Set();
/** The solver never ends a response. The system prompt says what it writes. */
async function misbehave(response, kind, { stream }) {
  open.add(response.once("close", () => open.delete(response)));
  response.writeHead(200, stream ? SSE : { "content-type": "application/json" });
  const pieces =
    kind === "done"
      ? [event({ content: RIGHT }), event({}, "stop"), "data: [DONE]\n\n"]
      : [event({ content: "Half" }), failures[kind] ?? ""];
  for (const piece of pieces) await sleep(10).then(() => response.write(piece));
  for (let count = 0; kind in floods && !response.destroyed; count++)
    await new Promise((resolve) => response.write(floods[kind](count), resolve));
}
const llm = await startScriptedLlm({
  solution: "",
  intercept: (response, { body }) => body && Boolean(misbehave(response, body.messages[0].content, body)),
});
afterAll(() => llm.close());
const flags = [
  "--search",
  "auto",
  "--solver-retries",
  "0",
  "--limit-running",
  "1",
  "--limit-relays",
  "1",
  "--solver-concurrency",
  "1",
];
const service = await startService(llm, flags, { atEnd: afterAll, node: ["--max-old-space-size=200"] });

/** As a relay, as the first sample under --search, and as the sample of a search that is asked for. */
const MODELS = ["scripted@off", "scripted", "scripted@best_of_k:1"];
function ask(route, model, kind, { limit = undefined, stream = true } = {}) {
  const messages = [{ role: "system", content: kind }, ...user(SECRET)];
  return route === "chat"
    ? service.post("/v1/chat/completions", { model, stream, messages, max_tokens: limit })
    : service.post("/v1/responses", { model, stream, input: messages, max_output_tokens: limit });
}
async function hasHungUp() {
  await expect.poll(() => open.size, patiently).toBe(0);
  await service.idle();
}

describe.each(["chat", "responses"].flatMap((route) => MODELS.map((model) => [route, model])))(
  "by %s, for %s,",
  (route, model) => {
    it.each(Object.keys(failures))("%s in mid-stream is passed on, and frees its place", async (kind) => {
      const reply = await ask(route, model, kind);
      const error = reply.error ?? dataOf(reply.text).at(-1).error;
      expect(error.code).toBe("solver_unavailable");
      if (failures[kind].includes("Out of memory")) expect(error.message).toContain("Out of memory");
      await hasHungUp();
    });

    it("[DONE] ends the reply, though the connection stays open", async () => {
      const { text } = await ask(route, model === "scripted" ? "@auto:3" : model, "done");
      expect(
        route === "chat" ? contentOf(text) : dataOf(text).at(-1).response.output[0].content[0].text,
      ).toBe(RIGHT);
      await hasHungUp();
    });

    it.each(["in words", "in pages"])("a solver that ignores max_tokens %s is cut off", async (kind) => {
      const { text } = await ask(route, model, kind, { limit: 20 });
      expect(text).toMatch(/"finish_reason":"length"|response\.incomplete/);
      expect(text.length).toBeLessThan(2 ** 20);
      await hasHungUp();
    });

    it("so is one that has no limit, and thinks for ever", async () => {
      expect((await ask(route, model, "in thought")).text).toMatch(
        /"finish_reason":"length"|response\.incomplete/,
      );
      await hasHungUp();
    });

    it.each([true, false])("a line that never ends is an error (stream: %s)", async (stream) => {
      expect((await ask(route, model, "in one line", { stream })).text).toContain("ran past 32 MiB");
      await hasHungUp();
    });
  },
);

it("has logged the failures and no prompt, and stops on SIGTERM with nothing left to cut short", async () => {
  await ask("chat", "scripted", "bad JSON");
  expect(await service.stop()).toBe(0);
  expect(service.log().at(-1)).toMatchObject({ msg: "stopped", cut_short: 0 });
  expect(service.output()).toContain("not a JSON object");
  expect(service.output()).not.toMatch(/Zanzibar|quokka|umbrella/);
});
