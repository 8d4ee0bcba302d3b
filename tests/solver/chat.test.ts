import { expect, it } from "vitest";
import { type Script, sendJson } from "../support/scripted-llm.js";
import { scripted } from "./helpers.js";

const messages = [{ role: "user", content: "Name a fruit." }] as const;
const options = { maxTokens: 10, temperature: 0 };
const signal = new AbortController().signal;

async function reply(script: Partial<Script>, more = {}) {
  return (await scripted(script)).solver.chat(messages, { ...options, ...more }, signal);
}

it.each(["vllm", "llamacpp", "openai"] as const)("gives the text and its cost on %s", async (dialect) => {
  expect(await reply({ dialect, solution: "A ripe pear." }, { topLogprobs: 2 })).toMatchObject({
    text: "A ripe pear.",
    reasoning: "",
    cut: false,
    usage: { promptTokens: 6, completionTokens: 3 },
  });
});

it.each([
  ["<think>Hm.</think>\nPear.", { reasoning: "Hm.", text: "Pear." }],
  ["Hm.</think>Pear.", { reasoning: "Hm.", text: "Pear." }],
  [`<think>${"Hm. ".repeat(20)}`, { text: "", cut: true }],
])("parts thinking from text in %j", async (solution, parts) => {
  expect(await reply({ solution })).toMatchObject(parts);
});

it("reads reasoning_content and logprobs", async () => {
  const top = [{ token: "Pear", logprob: -0.1 }];
  const choice = {
    message: { content: "Pear", reasoning_content: "Hm." },
    logprobs: { content: [{ token: "Pear", logprob: -0.1, top_logprobs: top }] },
  };
  const intercept: Script["intercept"] = (response, { body }) =>
    body?.top_logprobs === 1 && sendJson(response, 200, { choices: [choice] });
  expect(await reply({ intercept }, { topLogprobs: 1 })).toMatchObject({
    reasoning: "Hm.",
    logprobs: [{ token: "Pear", top }],
  });
});

it("tries again after a passing failure", async () => {
  let calls = 0;
  const intercept: Script["intercept"] = (response, { body }) =>
    body && calls++ === 0 && sendJson(response, 503, {}, { "retry-after-ms": "1" });
  expect(await reply({ intercept, solution: "Pear." })).toMatchObject({ text: "Pear.", usage: { calls: 2 } });
});

it("uses the room that a context has, and refuses a prompt that fills it", async () => {
  expect((await reply({ contextTokens: 9, solution: "Pear." })).text).toBe("Pear.");
  await expect(reply({ contextTokens: 5 })).rejects.toMatchObject({ code: "context_exceeded" });
});

it("names its role's flags, and not its key", async () => {
  const { solver } = await scripted(
    { intercept: (response) => sendJson(response, 401, { error: { message: "Bad key sk-secret" } }) },
    { role: "judge", key: "sk-secret" },
  );
  await expect(solver.chat(messages, options, signal)).rejects.toThrow(
    /^The judge at .*Bad key \*\*\*\. Check --judge-key\.$/,
  );
});
