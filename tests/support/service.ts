import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { startServer } from "./cli.js";
import { patiently } from "./operations.js";

/** A real server before a scripted LLM, with the means to look at it. `node` holds flags for Node itself. */
export async function startService(
  llm,
  args = [],
  { atEnd = onTestFinished, node = [], key = undefined } = {},
) {
  const server = await startServer(
    ["--threads", "1", "--device", "cpu", "--solver-url", llm.url, ...args],
    [process.execPath, ...node, packagePath("dist/cli/main.js"), "serve"],
    atEnd,
  );
  const port = Number(new URL(server.url).port);

  /** Unlike `fetch`, it sends any header, and a Buffer as it is. */
  async function call(method, path, body = undefined, headers = {}, signal = undefined) {
    const sent = httpRequest({
      ...{ host: "127.0.0.1", port, method, path, signal, agent: false },
      headers: {
        connection: "keep-alive",
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
    });
    sent.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    const [reply] = await once(sent, "response");
    const raw = await text(reply);
    sent.destroy();
    const json = /json/.test(reply.headers["content-type"]) ? JSON.parse(raw) : undefined;
    return { status: reply.statusCode, headers: reply.headers, text: raw, body: json, error: json?.error };
  }

  async function metrics() {
    const lines = (await call("GET", "/metrics")).text.matchAll(/^(?:stepwise_)?([^#\s].*) (\S+)$/gm);
    return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
  }
  const reaches = (values) => expect.poll(metrics, patiently).toMatchObject(values);

  return {
    ...server,
    call,
    metrics,
    reaches,
    post: (path, body, headers = {}, signal = undefined) => call("POST", path, body, headers, signal),
    idle: () =>
      reaches({
        requests_in_flight: 0,
        held_bytes: 0,
        'queue_depth{queue="verify"}': 0,
        'queue_depth{queue="batch"}': 0,
        'queue_depth{queue="search"}': 0,
        'queue_depth{queue="relay"}': 0,
        'calls_in_flight{stage="solver"}': 0,
        'calls_in_flight{stage="prm"}': 0,
      }),
    /** Writes `bytes` and leaves the connection open. */
    raw(bytes) {
      const socket = connect(port, "127.0.0.1").on("error", () => {});
      onTestFinished(() => void socket.destroy());
      socket.write(bytes);
      return { socket, reply: () => once(socket, "data").then(String) };
    },
    log: () => (server.output().match(/^\{.*$/gm) ?? []).map((line) => JSON.parse(line)),
  };
}

/** The head of a POST whose body is to be `length` bytes. */
export function headOf(path, length) {
  return `POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${length}\r\n\r\n`;
}

/** A script under which the LLM never answers a problem that says "Hang", and counts the calls so held. */
export function hanging() {
  const held = new Set();
  const intercept = (response, { body }) => {
    if (!String(body?.messages[0].content).includes("Hang")) return false;
    held.add(response.once("close", () => held.delete(response)));
    return true;
  };
  return { held, intercept };
}
