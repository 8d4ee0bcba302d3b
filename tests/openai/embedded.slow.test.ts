import { afterAll, expect, it } from "vitest";
import { EmbeddedSolver } from "../../src/solver/embedded/embedded-solver.js";
import { fallbackModel } from "../../src/solver/embedded/model-file.js";
import { cacheDir } from "../support/cache-dir.js";
import { contentOf, dataOf, serve } from "./service.js";

const solver = new EmbeddedSolver({ model: fallbackModel, cacheDir, device: "cpu", notify() {} });
const service = await serve({ all: [solver] });
afterAll(() => Promise.all([service.close(), solver.close()]));

const messages = [
  { role: "developer", content: "Be brief." },
  { role: "user", content: "My name is Ada." },
  { role: "assistant", content: "Hello." },
  { role: "user", content: [{ type: "text", text: "What is my name?" }] },
];
const chat = (body) =>
  service.post("/chat/completions", { model: "@off", messages, temperature: 0, max_tokens: 8, ...body });

it("chats with earlier turns in mind, streams as it writes, and heeds `stop`", async () => {
  const { model, choices } = await (await chat({})).json();
  const { content } = choices[0].message;
  expect([model, content]).toEqual([fallbackModel, expect.stringContaining("Ada")]);

  const stream = await (await chat({ stream: true, stop: "Ada", presence_penalty: 0.01 })).text();
  expect(contentOf(stream)).toBe(content.slice(0, content.indexOf("Ada")));
  expect(dataOf(stream).length).toBeGreaterThan(3);
});

it("refuses a setting that it cannot honour, before a stream starts", async () => {
  const reply = await chat({ logit_bias: { 1: 5 }, stream: true });
  expect([reply.status, (await reply.json()).error.param]).toEqual([400, "logit_bias"]);
});
