import { appendFileSync, existsSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { Feedback } from "../../src/data/feedback.js";
import { readRows } from "../../src/data/rows.js";
import { correction, name, operate, patiently, root } from "../support/operations.js";
import { pens, scratchFile, scratchFolder } from "../support/prm.js";

async function storedFeedback(dataDir) {
  const file = scratchFile("feedback.jsonl", "");
  await new Feedback(dataDir).snapshot(file, expect.unreachable);
  return (await readRows(file)).map(({ value }) => value);
}

it("stores nothing unasked, and loses no acknowledged feedback to a kill or a torn line", async () => {
  const dataDir = join(scratchFolder(), "data");
  const server = await operate(dataDir);
  await Promise.all([server.live(), server.call("GET", "/prms"), server.call("GET", "/training/runs")]);
  const bad = await server.call("POST", "/feedback", { ...pens, labels: [true] });
  expect(bad).toMatchObject({ status: 400, body: { error: { param: "labels" } } });
  expect(existsSync(dataDir)).toBe(false);

  const acknowledged = [];
  const client = async () => {
    for (;;) acknowledged.push((await server.call("POST", "/feedback", correction)).body.id);
  };
  const clients = Promise.allSettled([client(), client(), client()]);
  await expect.poll(() => acknowledged.length, patiently).toBeGreaterThan(20);
  await server.kill();
  await clients;
  const [file] = readdirSync(join(dataDir, "feedback"));
  appendFileSync(join(dataDir, "feedback", file), '{"format":1,"prompt":"3 bo');

  acknowledged.push((await new Feedback(dataDir).add(correction)).id);
  const rows = await storedFeedback(dataDir);
  expect(rows.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect(rows[0]).toMatchObject({
    format: 1,
    prompt: pens.problem,
    completions: pens.steps,
    labels: [false, true],
  });
});

it("says so when the disk has no room for feedback, and keeps the rest whole", async () => {
  const dataDir = scratchFolder();
  const server = await operate(dataDir, ["--store-traffic"], { shell: "ulimit -f 16" });
  const send = (problem) => server.call("POST", "/feedback", { ...correction, problem });
  expect((await send("before")).status).toBe(201);
  expect(await send("long ".repeat(10_000))).toMatchObject({
    status: 507,
    body: { error: { code: "storage_failed", message: expect.stringContaining("disk") } },
  });
  expect((await send("after")).status).toBe(201);
  expect((await storedFeedback(dataDir)).map(({ prompt }) => prompt)).toEqual(["before", "after"]);

  expect(await server.live()).toBe(root);
  const traffic = () => readRows(join(dataDir, "traffic", readdirSync(join(dataDir, "traffic"))[0]));
  await expect.poll(traffic, patiently).toMatchObject([{ value: pens }]);
});

it.each([
  ["deleted", (file) => rmSync(file)],
  ["deleted with its folder", (file) => rmSync(dirname(file), { recursive: true })],
  ["emptied", (file) => truncateSync(file)],
  ["cut in mid-line", (file) => truncateSync(file, 20)],
])("keeps all feedback that it acknowledges after its file is %s, and the disk fills", async (_, tamper) => {
  const dataDir = scratchFolder();
  const server = await operate(dataDir, [], { shell: "ulimit -f 16" });
  const send = async (problem) => (await server.call("POST", "/feedback", { ...correction, problem })).status;
  await send("old ".repeat(500));
  tamper(join(dataDir, "feedback", readdirSync(join(dataDir, "feedback"))[0]));
  expect([await send("before"), await send("long ".repeat(10_000)), await send("after")]).toEqual([
    201, 507, 201,
  ]);
  expect((await storedFeedback(dataDir)).map(({ prompt }) => prompt)).toEqual(["before", "after"]);
});

it.each([
  [
    ["api", "feedback", "admin"],
    { verify: [401, 200, 401, 401], feedback: [401, 401, 201, 201], admin: [401, 401, 401, 404] },
  ],
  [["api"], { verify: [401, 200, 401, 401], feedback: [403, 403, 403, 403], admin: [403, 403, 403, 403] }],
  [["admin"], { verify: [403, 403, 403, 403], feedback: [401, 401, 401, 201], admin: [401, 401, 401, 404] }],
])("with the keys %j, opens each route to its own alone", async (keys, expected) => {
  const server = await operate(
    scratchFolder(),
    keys.flatMap((key) => [`--${key}-key`, `${key}-secret`]),
  );
  const statuses = (method, path, body = undefined) =>
    Promise.all(
      [undefined, "api-secret", "feedback-secret", "admin-secret"].map(
        async (key) => (await server.call(method, path, body, key)).status,
      ),
    );
  expect(await statuses("POST", "/verify", pens)).toEqual(expected.verify);
  expect(await statuses("POST", "/feedback", correction)).toEqual(expected.feedback);
  for (const route of [
    ["POST", `/prms/${name}/activate`, { version: "none" }],
    ["PATCH", `/prms/${name}/versions/none`, { keep: true }],
    ["POST", "/training/runs", { prm: "none" }],
    ["GET", "/training/runs/none"],
    ["DELETE", "/training/runs/none"],
  ]) {
    expect(await statuses(...route)).toEqual(expected.admin);
  }
  for (const path of ["/prms", "/training/runs"]) {
    expect(await statuses("GET", path)).toEqual(
      expected.admin.map((status) => (status === 404 ? 200 : status)),
    );
  }
  expect(await statuses("GET", "/ready")).toEqual([200, 200, 200, 200]);
});
