import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Queue } from "bullmq";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Job } from "../../src/server/jobs/job.js";
import { stepwise } from "../support/cli.js";
import { addVersion, name, patiently } from "../support/operations.js";
import { pens } from "../support/prm.js";
import { noRedis, PASSWORD, startRedis } from "../support/redis.js";
import { metricsOf, solveJob, startReplica, startSolver, startWorker } from "./cluster.js";

const verifyJob = { type: "verify", request: pens } as const;

// The tests share their processes, and go in order: first with no worker, then with one.
describe.skipIf(noRedis)("jobs on two replicas", () => {
  const cleanups = [];
  const atEnd = (cleanup) => void cleanups.push(cleanup);
  const dataDir = mkdtempSync(join(tmpdir(), "stepwise-"));
  const shared = ["--data-dir", dataDir];
  let redis;
  let solver;
  let a;
  let b;
  let worker;
  const run = async (job) => b.ended((await a.client.submitJob(job)).id);
  const post = (server, job) =>
    fetch(`${server.url}/jobs`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(job),
    });

  beforeAll(async () => {
    [redis, solver] = await Promise.all([startRedis(atEnd), startSolver(atEnd)]);
    const strict = [
      "--max-queued-jobs",
      "3",
      "--job-keep-seconds",
      "1",
      "--limit-steps",
      "2",
      "--limit-k",
      "4",
    ];
    [a, b] = await Promise.all(
      [shared, [...shared, ...strict]].map((args) => startReplica(redis, args, atEnd)),
    );
  });
  afterAll(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    rmSync(dataDir, { recursive: true, force: true });
  });

  it.each([
    [{ type: "train", request: {} }, 400, "type"],
    [{ type: "solve", request: { problem: "1 + 1", stream: true } }, 400, "request.stream"],
    [{ type: "solve", request: { problem: "1 + 1", k: 5 } }, 422, "request.k"],
    [{ type: "verify", request: { ...pens, k: 5 } }, 400, "request.k"],
    [
      { type: "verify_batch", request: { items: [pens, { problem: "1 + 1" }] } },
      400,
      "request.items[1].steps",
    ],
    [
      { type: "verify_batch", request: { items: [{ ...pens, steps: ["a", "b", "c"] }] } },
      422,
      "request.items[0].steps",
    ],
  ])("refuses %j before it is queued", async (job, status, param) => {
    await expect(b.client.submitJob(job)).rejects.toMatchObject({ status, param });
  });

  it("finds no job under the names of the queue's own keys", async () => {
    for (const id of ["meta", "events", `job_${"0".repeat(32)}`])
      for (const call of ["getJob", "cancelJob"])
        await expect(a.client[call](id)).rejects.toMatchObject({ status: 404 });
  });

  it("gives one job for one key, sent to both at once, and refuses the key with another request", async () => {
    const options = { idempotencyKey: "same" };
    const reordered = { request: { steps: pens.steps, problem: pens.problem }, type: "verify" };
    const jobs = await Promise.all(
      [a, b, a, b].map(({ client }, n) => client.submitJob(n < 2 ? verifyJob : reordered, options)),
    );
    expect(jobs).toEqual(Array(4).fill(jobs[0]));
    expect(await metricsOf(a)).toContain('stepwise_jobs{status="queued"} 1');

    const rivals = await Promise.allSettled(
      [a, b].map(({ client }, n) => client.submitJob(solveJob(`Double ${n}.`), { idempotencyKey: "rivals" })),
    );
    expect(rivals.map(({ reason }) => reason?.status).sort()).toEqual([409, undefined]);
    await expect(a.client.submitJob(verifyJob, { idempotencyKey: "k".repeat(256) })).rejects.toMatchObject({
      status: 400,
    });
  });

  it("bounds the backlog, but still answers a repeat, and a cancelled job makes room", async () => {
    const replies = await Promise.all([1, 2, 3, 4].map(() => post(b, verifyJob)));
    const [accepted, refused] = replies.sort((x, y) => x.status - y.status);
    expect(replies.map(({ status }) => status)).toEqual([202, 429, 429, 429]);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(await b.client.submitJob(verifyJob, { idempotencyKey: "same" })).toMatchObject({
      status: "queued",
    });

    const { id } = await accepted.json();
    expect(accepted.headers.get("location")).toBe(`/jobs/${id}`);
    expect(await a.client.cancelJob(id)).toMatchObject({ status: "cancelled", attempts: 0 });
    expect((await post(b, verifyJob)).status).toBe(202);
    await expect.poll(() => a.client.getJob(id).catch(({ status }) => status), patiently).toBe(404);
  });

  it("refuses jobs while Redis is nearly full", async () => {
    const used = Number(/used_memory:(\d+)/.exec(await redis.client.info("memory"))[1]);
    await redis.client.config("SET", "maxmemory", Math.round(1.2 * used));
    const { status } = await post(a, verifyJob);
    await redis.client.config("SET", "maxmemory", 0);
    expect(status).toBe(429);
  });

  it("bounds the bytes of a Redis that has no maxmemory", async () => {
    const own = await startRedis();
    const replica = await startReplica(own, shared);
    // These leave a few of the 384 MiB that jobs may fill.
    await own.client.setrange("other", 319 * 2 ** 20, "x");
    await own.client.setrange("more", 55 * 2 ** 20, "x");
    const steps = Array(10).fill("word ".repeat(10_000));
    const large = { type: "verify", request: { problem: pens.problem, steps } };
    const replies = await Promise.all(Array.from({ length: 40 }, () => post(replica, large)));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([202, 429]));
    expect(Number(/used_memory:(\d+)/.exec(await own.client.info("memory"))[1])).toBeLessThan(390 * 2 ** 20);
  });

  it("gives the results that the routes give", async () => {
    const args = ["--job-attempts", "3", "--drain-seconds", "0.5", "--api-key", "k"];
    worker = await startWorker(redis, solver, [...shared, ...args], atEnd);
    const { usage: _, ...direct } = await a.client.verify(pens);
    const score = expect.closeTo(direct.score, 4);
    const alike = { prm: direct.prm, verdict: "refuted", first_error: 0, score };
    const verified = Job.strict().parse(await run(verifyJob));
    expect(verified).toMatchObject({ status: "succeeded", attempts: 1, error: null, result: alike });
    expect(Date.parse(verified.expires_at) - Date.parse(verified.finished_at)).toBe(86_400_000);
    await expect(a.client.cancelJob(verified.id)).rejects.toMatchObject({ status: 409 });

    const batch = await run({ type: "verify_batch", request: { items: [pens, { ...pens, prm: "other" }] } });
    expect(batch.result).toMatchObject({ results: [alike, { error: { code: "not_found" } }] });
    expect((await run(solveJob("Double 21."))).result.answer).toBe("42");
    expect(await a.client.submitJob(verifyJob, { idempotencyKey: "same" })).toMatchObject({
      status: "succeeded",
    });
  });

  it("holds a job to the tokens of the server that accepted it", async () => {
    const capped = await startReplica(redis, [...shared, "--limit-tokens", "2"]);
    const { id } = await capped.client.submitJob(solveJob("Double 21."));
    expect((await capped.ended(id)).result).toMatchObject({
      stop_reason: "budget",
      usage: { solver_completion_tokens: 2 },
    });
  });

  it("fails a request's own fault at once, and a passing one after its attempts", async () => {
    expect(await run({ type: "verify", request: { ...pens, prm: `${name}@gone` } })).toMatchObject({
      status: "failed",
      attempts: 1,
      result: null,
      error: { code: "not_found", type: "invalid_request_error", param: "prm" },
    });
    expect(await run(solveJob("Double 1. broken"))).toMatchObject({
      attempts: 3,
      error: { code: "solver_unavailable" },
    });

    const { id } = await a.client.submitJob(solveJob("Double 2. stuck"));
    await expect.poll(() => solver.stuck, patiently).toBe(1);
    solver.release((response) => response.writeHead(401).end());
    expect(await a.ended(id)).toMatchObject({ status: "succeeded", attempts: 2 });
  });

  it("cancels a running job, and its call to the solver", async () => {
    solver.sticks = true;
    const { id } = await a.client.submitJob(solveJob("Double 3. stuck"));
    await expect.poll(() => solver.stuck, patiently).toBe(1);
    expect((await a.client.getJob(id)).status).toBe("running");
    const cancelled = await b.client.cancelJob(id);
    await expect.poll(() => solver.stuck, patiently).toBe(0);
    expect([cancelled.status, await a.client.cancelJob(id)]).toEqual(["cancelled", cancelled]);
  });

  it("serves the version that one replica activates on the other, and on the worker", async () => {
    await addVersion(dataDir, "next");
    await a.client.activateVersion(name, "next");
    await expect.poll(async () => (await b.client.verify(pens)).prm, patiently).toBe(`${name}@next`);
    await expect.poll(async () => (await run(verifyJob)).result.prm, patiently).toBe(`${name}@next`);
  });

  it("guards the worker's metrics, and serves no other route there", async () => {
    const get = (path, headers = {}) => fetch(worker.url + path, { headers });
    const replies = await Promise.all(["/health", "/ready", "/metrics", "/prms"].map((path) => get(path)));
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 401, 404]);
    const metrics = await (await get("/metrics", { authorization: "Bearer k" })).text();
    expect(metrics).toContain('stepwise_job_attempt_seconds_count{type="solve",outcome="retried"} 3');
  });

  it("leaves a later release's job in the queue, and says why", async () => {
    const queue = new Queue("jobs", { prefix: "stepwise", connection: redis.client }).on("error", () => {});
    const options = { jobId: `job_${"f".repeat(32)}`, attempts: 100, backoff: { type: "custom" } };
    const later = await queue.add("verify", { format: 2 }, options);
    await expect(a.client.getJob(later.id)).rejects.toThrow(/format 2.*Upgrade/);
    await expect.poll(worker.output, patiently).toMatch(/stays queued.*format 2.*Upgrade/);
    await expect.poll(() => queue.remove(later.id), patiently).toBe(1);
    await queue.close();
  });

  it("puts back what it cannot finish on SIGTERM, and exits 0", async () => {
    const { id } = await a.client.submitJob(solveJob("Double 4. stuck"));
    await expect.poll(() => solver.stuck, patiently).toBe(1);
    expect(await worker.stop()).toBe(0);
    expect(await a.client.getJob(id)).toMatchObject({ status: "queued", attempts: 1 });

    worker = await startWorker(redis, solver, [...shared, "--drain-seconds", "1"], atEnd);
    await expect.poll(() => solver.stuck, patiently).toBe(1);
    solver.release();
    expect(await a.ended(id)).toMatchObject({ status: "succeeded", attempts: 2 });
  });

  it("answers 503 while Redis is frozen or down, serves all else, and recovers", async () => {
    redis.signal("SIGSTOP");
    await expect(a.client.submitJob(verifyJob)).rejects.toMatchObject({
      status: 503,
      code: "queue_unavailable",
    });
    await redis.kill();
    await expect(b.client.submitJob(verifyJob)).rejects.toMatchObject({ status: 503 });
    await expect.poll(async () => (await fetch(`${worker.url}/ready`)).status, patiently).toBe(503);
    expect([(await a.client.ready()).status, (await a.client.verify(pens)).verdict]).toEqual([
      "ready",
      "refuted",
    ]);
    expect(await metricsOf(a)).toContain("stepwise_prm_live");

    expect(a.output()).not.toContain("can lose accepted jobs");
    await redis.start("--appendfsync", "everysec");
    await expect.poll(() => run(verifyJob), patiently).toMatchObject({ status: "succeeded" });
    expect(a.output()).toContain("Redis can lose accepted jobs. Set `appendfsync always` there.");
  });

  it("uses no other database in place of one that Redis lacks", async () => {
    const stray = await startReplica({ url: `${redis.url}/16` });
    await expect(stray.client.submitJob(verifyJob)).rejects.toMatchObject({ code: "queue_unavailable" });
    expect(stray.output()).toContain("DB index is out of range");
    expect(stray.output()).not.toContain("is connected");
  });

  it("never shows the password, and a worker stops though Redis refuses it", async () => {
    await redis.client.config("SET", "requirepass", "another");
    await redis.client.client("KILL", "TYPE", "normal");
    for (const each of [a, worker]) await expect.poll(each.output, patiently).toContain("WRONGPASS");
    const reply = await (await post(a, verifyJob)).text();
    expect(await worker.stop()).toBe(0);
    expect(worker.output()).not.toContain("Unhandled");
    const mistyped = await stepwise(["worker", "--redis-url", `redis://:${PASSWORD}@127.0.0.1:0`]);
    expect(mistyped).toMatchObject({ code: 1, stderr: expect.stringContaining("percent-encoded") });
    expect([reply, a.output(), b.output(), worker.output(), mistyped.stderr].join()).not.toContain("sesame");
  });
});
