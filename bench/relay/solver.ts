// A solver in a process of its own, so that its work is not timed as the client's. It prints its URL.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const TOKEN_MS = 50;
const WORDS = "7 * 6 = 42 rolls.\n\n42 - 9 = 33 are left.\n\nThe answer is 33.".split(/(?= )/);
const event = (delta: object, finish_reason: string | null = null): string =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
const counts = { held: 0, streaming: 0, mostStreaming: 0 };

const server = createServer(async (request, response) => {
  if (request.url === "/v1/counts") {
    response.end(JSON.stringify(counts));
    counts.mostStreaming = 0;
    return;
  }
  if (request.method === "GET")
    return void response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ data: [{ id: "paced" }] }));
  const { messages, max_tokens: tokens } = Object(await json(request));
  if (messages[0].content.includes("Hold")) {
    counts.held++;
    return void response.once("close", () => counts.held--);
  }
  counts.mostStreaming = Math.max(counts.mostStreaming, ++counts.streaming);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (let token = 0; token < tokens; token++) {
    response.write(event({ content: WORDS[token % WORDS.length] }));
    await sleep(TOKEN_MS);
  }
  counts.streaming--;
  response.end(`${event({}, "stop")}data: [DONE]\n\n`);
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));
