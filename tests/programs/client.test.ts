import { readdirSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { Stepwise, StepwiseClient, StepwiseClientError, StepwiseError } from "../../src/library/index.js";
import { bundledManifest, pens } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { startScriptedPooling } from "../support/scripted-pooling.js";
import { RIGHT, serveHere } from "./helpers.js";

const { problem } = pens;
const { name, version } = bundledManifest;
const llm = await startScriptedLlm({
  solution: RIGHT,
  intercept: (response, { body }) => {
    const prompt = JSON.stringify(body?.messages ?? "");
    if (prompt.includes("Hang")) return hanging.push(response) > 0;
    return prompt.includes("Fail") && !!response.writeHead(400).end();
  },
});
const hanging = [];
afterAll(llm.close);
const { url } = await serveHere(`solver-url: ${llm.url}\napi-key: api\nadmin-key: admin`);
const [client, admin] = ["api", "admin"].map((key) => new StepwiseClient({ url: `${url}/`, key }));
const answering = (body, init) => new StepwiseClient({ fetch: async () => new Response(body, init) });
const asEvents = { headers: { "content-type": "text/event-stream" } };

describe("the client", () => {
  it("verifies, and gives a bad item's error in its place", async () => {
    const [good, bad] = await client.verifyBatch([pens, { problem }]);
    expect(good.first_refuted).toBe(0);
    expect(bad).toBeInstanceOf(StepwiseClientError);
    expect(bad).toMatchObject({ code: "invalid_request", param: "steps" });
  });

  it("streams nodes, and then the result", async () => {
    const events = [];
    for await (const event of client.solveStream({ problem, strategy: "beam", k: 1 })) events.push(event);
    expect(events.pop()).toMatchObject({ event: "result", data: { answer: "31" } });
    expect(events.map(({ data }) => data.text).join("")).toBe(RIGHT);
  });

  it("has every sample scored only where it yields the nodes", async () => {
    let last;
    for await (last of client.solveStream({ problem }));
    const scored = ({ candidates }) => candidates.filter(({ score }) => score !== null).length;
    expect([scored(last.data), scored(await client.solve({ problem }))]).toEqual([3, 1]);
  });

  it("reads a stream however it is cut up", async () => {
    const bytes = Buffer.from(': keep-alive\n\nevent: result\ndata: {"answer":"π\u2028"}\n\n');
    const body = ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));
    expect(await answering(body, asEvents).solve({ problem })).toEqual({ answer: "π\u2028" });
  });

  it("stops the server's search when it is aborted", async () => {
    const stop = new AbortController();
    const solving = client.solve({ problem: "Hang.", k: 1 }, { signal: stop.signal });
    await expect.poll(() => hanging.length, { timeout: 30_000 }).toBe(1);
    stop.abort(new Error("enough"));
    await expect(solving).rejects.toThrow("enough");
    await expect.poll(() => hanging[0].destroyed, { timeout: 30_000 }).toBe(true);
  });

  it("reaches the routes of operations", async () => {
    expect(await admin.health()).toEqual({ status: "ok" });
    expect(await admin.sendFeedback({ ...pens, labels: [false, true] })).toHaveProperty("id");
    expect(await admin.keepVersion(name, version, true)).toMatchObject({ version, keep: true });
    expect(await admin.listRuns()).toEqual([]);
    await expect(admin.getRun("a/b")).rejects.toThrow(/no .*run `a\/b`/);
    await expect(admin.cancelRun("a/b")).rejects.toThrow(/no .*run `a\/b`/);
  });

  it.each([
    [() => new StepwiseClient({ url }).verify(pens), { code: "unauthorized", status: 401 }],
    [() => client.solve({ problem, k: 0 }), { code: "invalid_request", status: 400, param: "k" }],
    [() => client.solve({ problem: "Fail.", k: 1 }), { code: "solver_unavailable" }],
    [() => answering("<html>", { status: 502 }).health(), { code: "bad_reply", status: 502 }],
    [() => answering("<html>").health(), { code: "bad_reply" }],
    [() => answering("event: node\ndata: {}\n\n", asEvents).solve({ problem }), { code: "unreachable" }],
  ])("has a typed error: %#", async (call, expected) => {
    await expect(call()).rejects.toMatchObject({ name: "StepwiseClientError", ...expected });
  });

  it("loads nothing outside its folder", () => {
    const files = readdirSync("dist/client").filter((file) => file.endsWith(".js"));
    const code = files.map((file) => readFileSync(`dist/client/${file}`, "utf8")).join("\n");
    expect(code).toContain("class StepwiseClient");
    expect(code).not.toMatch(/(?:from|import) "(?!\.\/)/);
  });
});

describe("in process", () => {
  it("searches under a remote PRM, and refuses what the server would", async () => {
    const pooling = await startScriptedPooling();
    const prm = { kind: "vllm", url: pooling.url, model: "m" };
    const stepwise = await Stepwise.open({ prm, solver: { url: llm.url } });
    onTestFinished(() => Promise.all([stepwise.close(), pooling.close()]));

    const nodes = [];
    const result = await stepwise.solve(
      { problem, strategy: "beam", k: 1 },
      { onNode: (node) => nodes.push(node) },
    );
    expect(result).toMatchObject({ answer: "31", score: 0.875 });
    expect(nodes.map(({ text }) => text).join("")).toBe(RIGHT);
    const [pinned, other] = await stepwise.verifyBatch(
      [result.prm, "other"].map((prm) => ({ ...pens, prm })),
    );
    expect(pinned.verdict).toBe("refuted");
    expect(other).toMatchObject({ code: "not_found", param: "prm" });
    await expect(stepwise.verify({ problem })).rejects.toBeInstanceOf(StepwiseError);
  });
});
