import { describe, expect, test } from "vitest";
import { lowestCertainty, tokenCertainty } from "../../src/solver/certainty.js";
import { sendJson } from "../support/scripted-llm.js";
import { root, scripted, solution } from "./helpers.js";

const certainty = { window: 3 };
const logprobsOf = (...certainties) => ({
  content: certainties.map((each) => ({
    token: "so ",
    top_logprobs: [0, -2 * each].map((logprob) => ({ token: "x", logprob })),
  })),
});

/** A server that writes a token for each certainty. */
const writing = (certainties, isStream) => ({
  intercept(response, { body }) {
    if (!body) return false;
    if (!isStream) {
      const message = { content: "so ".repeat(certainties.length) };
      return sendJson(response, 200, { choices: [{ message, logprobs: logprobsOf(...certainties) }] });
    }
    const choices = certainties.map((each) => ({ delta: { content: "so " }, logprobs: logprobsOf(each) }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const choice of [...choices, { delta: {}, finish_reason: "stop" }])
      response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.end("data: [DONE]\n\n");
    return true;
  },
});

test("a sample's certainty is that of its weakest window, or of all where it is shorter", () => {
  expect(lowestCertainty([9, 9, 1, 2, 3, 9], 3)).toBe(2);
  expect(lowestCertainty([1, 3], 3)).toBe(2);
  expect(lowestCertainty([], 3)).toBeUndefined();
  expect(tokenCertainty([0, -9999])).toBe(25);
});

test.each([true, false])("log probabilities are read (streamed: %s)", async (isStream) => {
  const { one, bodies } = await scripted(writing([4, 5, 6], isStream));
  expect(await one(root, { certainty })).toMatchObject({ state: "finished", certainties: [4, 5, 6] });
  expect(bodies()).toMatchObject([{ logprobs: true, top_logprobs: 5 }]);
});

test("a sample is cut at its first weak window, and costs no more", async () => {
  const { one, usage } = await scripted(writing([1, 9, 9, 1, 1, 9, 9, 9], true));
  const path = await one(root, { certainty: { window: 3, least: () => 4 } });
  expect(path).toMatchObject({ state: "cut", extras: { weak: true }, certainties: [1, 9, 9, 1, 1] });
  expect(usage.completionTokens).toBe(5);
});

describe("a server that will not give log probabilities", () => {
  const refusing = (status, message, refuses = (body) => body.logprobs) => ({
    intercept: (response, { body }) =>
      body && refuses(body) && sendJson(response, status, { error: { message } }),
  });

  test.each([
    [400, "logprobs is not supported with this model"],
    [403, "You are not allowed to request logprobs from this model"],
    [422, "Extra inputs are not permitted"],
    [400, "Bad request"],
    [404, "No endpoints found that can handle the requested parameters."],
    [500, "log_probs cannot be used with speculative decoding"],
  ])("and says %i, %s, is asked once", async (status, message) => {
    const { one, bodies } = await scripted(refusing(status, message), { retries: 0 });
    const conversation = { model: "another", messages: [{ role: "user", content: "Go." }], settings: {} };
    for (const _ of [1, 2]) expect((await one(root, { certainty, conversation })).text).toBe(solution);
    expect(bodies().map(({ logprobs }) => logprobs)).toEqual([true, undefined, undefined]);
  });

  const breakingOff = {
    intercept: (response, { body }) =>
      body?.logprobs && response.writeHead(200, { "content-type": "text/event-stream" }).end(),
  };

  test.each([
    ["crashes on them is spared them for a while", refusing(500, "Internal error"), [undefined]],
    ["breaks off is too", breakingOff, [undefined]],
    ["is only busy is asked again", refusing(503, "Busy"), [true, undefined]],
  ])("and %s", async (_, script, later) => {
    const { one, bodies } = await scripted(script);
    for (const _ of [1, 2]) expect((await one(root, { certainty })).text).toBe(solution);
    expect(bodies().map(({ logprobs }) => logprobs)).toEqual([true, undefined, ...later]);
  });

  test("is not one that refused something else", async () => {
    const { one, bodies } = await scripted(refusing(400, "Bad seed", (body) => body.seed === 1));
    await expect(one(root, { certainty, seed: 1 })).rejects.toThrow("Bad seed");
    await one(root, { certainty, seed: 2 });
    expect(bodies().at(-1).logprobs).toBe(true);
  });
});
