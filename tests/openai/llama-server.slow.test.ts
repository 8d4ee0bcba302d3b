import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { smallModelPath } from "../solver/small-model.js";
import { hasLlamaServer, startLlamaServer } from "../support/llama-server.js";
import { startService } from "../support/service.js";
import { user } from "./service.js";

describe.skipIf(!hasLlamaServer)(
  "OpenAI's client, at `serve --search auto` before a real llama-server,",
  () => {
    const stops = [];
    let [service, client, model] = [];
    beforeAll(async () => {
      const llm = await startLlamaServer(await smallModelPath(), 2048);
      stops.push(llm.close);
      service = await startService(llm, ["--search", "auto"], { atEnd: (stop) => stops.push(stop) });
      client = new OpenAI({ baseURL: `${service.url}/v1`, apiKey: "unused", maxRetries: 0 });
      model = (await client.models.list()).data[0].id;
    });
    afterAll(() => Promise.all(stops.map((stop) => stop())));

    it("gets a plain chat as it is written, and checked at its end", async () => {
      const request = { model, messages: user("Tell me a story."), stream: true };
      // This one would go on for minutes, so its first words can only have come while it was being written.
      const endless = await client.chat.completions.create({ ...request, ignore_eos: true });
      let pieces = 0;
      for await (const { choices } of endless) {
        if (choices[0].delta.content && ++pieces === 3) {
          expect((await service.metrics())['calls_in_flight{stage="solver"}']).toBe(1);
          break;
        }
      }
      expect(pieces).toBe(3);
      await service.idle();

      const { choices, stepwise } = await client.chat.completions
        .stream({ ...request, max_tokens: 16 })
        .finalChatCompletion();
      expect(stepwise).toMatchObject({ verdict: "no_error_found" });
      expect(choices[0].message.content).toContain(stepwise.steps[0].text);
    });

    it.each([false, true])("gets a searched answer to a problem (stream: %s)", async (stream) => {
      // The examples hold this tiny model to a marked answer, which is what a search needs.
      const messages = [
        [1, 1],
        [3, 4],
        [5, 1],
        [4, 4],
      ].flatMap(([a, b]) => [
        ...user(`What is ${a} + ${b}?`),
        { role: "assistant", content: `The answer is ${a + b}.` },
      ]);
      const body = {
        model,
        messages: [...messages, ...user("What is 2 + 2?")],
        temperature: 0.3,
        seed: 1,
        max_tokens: 24,
      };
      const { completions } = client.chat;
      const { choices, stepwise } = await (stream
        ? completions.stream(body).finalChatCompletion()
        : completions.create(body));
      expect(stepwise).toMatchObject({ strategy: "auto", answer: "4", solution: choices[0].message.content });
      expect(stepwise.usage.solver_calls).toBeGreaterThan(1);
    });
  },
);
