import { once } from "node:events";
import { performer } from "../../server/jobs/perform.js";
import { probeApp } from "../../server/jobs/probes.js";
import { listen } from "../../server/listen.js";
import { Metrics } from "../../server/metrics/metrics.js";
import { sampleProcess } from "../../server/metrics/sampled.js";
import { command } from "../command.js";
import { integer, number, required, secret, withDefault } from "../flag.js";
import { followVersions } from "../follow-versions.js";
import { hostFlags, hostsOf } from "../hosts.js";
import { redisUrl } from "../job-queue.js";
import { withAllModels } from "../open-models.js";
import { drainSeconds, logLevel, openLog } from "../service-flags.js";
import { prmFlags, solverFlags } from "../shared-flags.js";
import { print } from "../terminal.js";

export const workerCommand = command({
  usage: "worker",
  description: "Run the jobs that servers queue in Redis",
  flags: {
    redisUrl: required(redisUrl),
    concurrency: withDefault(4, integer("jobs that run at once", 1, 4096)),
    jobAttempts: withDefault(4, integer("attempts at a job whose solver or PRM is down", 1, 1_000)),
    jobRetrySeconds: withDefault(
      5,
      number("the first pause between those; later ones are 4 and then 16 times as long", 0.01, 3_600),
    ),
    jobLockSeconds: withDefault(30, number("how long a silent worker keeps its jobs", 1, 3_600)),
    port: integer("serve /health, /ready and /metrics on this port; 0 takes a free one", 0, 65_535),
    ...hostFlags,
    apiKey: secret("a bearer key for /metrics"),
    drainSeconds,
    logLevel,
    ...prmFlags,
    ...solverFlags,
  },
  async run(settings, _args, signal) {
    const { port, host } = settings;
    const keys = { api: settings.apiKey };
    const hosts = port === undefined ? {} : await hostsOf(settings, keys);
    const log = openLog(settings.logLevel);
    // No other command loads BullMQ for this one.
    const { JobWorker } = await import("../../server/jobs/worker.js");

    await withAllModels(settings, async ({ prms, solvers, verifier }) => {
      await followVersions(prms);
      if (signal.aborted) return;
      const metrics = new Metrics();
      sampleProcess(metrics, prms);
      const worker = new JobWorker({
        url: settings.redisUrl,
        concurrency: settings.concurrency,
        attempts: settings.jobAttempts,
        retrySeconds: settings.jobRetrySeconds,
        lockSeconds: settings.jobLockSeconds,
        perform: performer(prms, solvers, metrics),
        metrics,
        log,
      });
      let probes: Awaited<ReturnType<typeof listen>> | undefined;
      try {
        if (port !== undefined)
          probes = await listen(probeApp({ worker, prms, keys, hosts, metrics, log }), host, port);
        print(
          `A Stepwise worker is ${probes ? `listening on ${probes.url}` : "running"}, with the PRM ${verifier.id}.`,
        );
        if (!signal.aborted) await once(signal, "abort");
      } finally {
        log.info({ seconds: settings.drainSeconds }, "draining");
        await worker.drain(settings.drainSeconds);
        probes?.server.close().closeAllConnections();
      }
    });
  },
});
