import { once } from "node:events";
import { SearchDefaults } from "../../core/solve-schema.js";
import { validate } from "../../core/validate.js";
import { isClosed } from "../../server/access.js";
import { createApp } from "../../server/app.js";
import { Drain } from "../../server/drain.js";
import { listen } from "../../server/listen.js";
import { Metrics } from "../../server/metrics/metrics.js";
import { sampleProcess, sampleRuns } from "../../server/metrics/sampled.js";
import { RESPONSE_CACHE_MB, ResponseStore } from "../../server/openai/responses/store.js";
import { trainingFlags, withTraining } from "../background-training.js";
import { command } from "../command.js";
import { integer, secret, toggle, withDefault } from "../flag.js";
import { followVersions } from "../follow-versions.js";
import { hostFlags, hostsOf } from "../hosts.js";
import { queueFlags, withJobQueue } from "../job-queue.js";
import { withAllModels } from "../open-models.js";
import { searchDefaults } from "../search-flags.js";
import {
  drainSeconds,
  limitFlags,
  limitsOf,
  logLevel,
  openLog,
  relayRoute,
  search,
} from "../service-flags.js";
import { prmFlags, solverFlags } from "../shared-flags.js";
import { notify, print } from "../terminal.js";

const BETTER_PRM =
  "It checks calculations, and does not read for meaning. --prm stepwise-base does: it downloads 6.2 GB once, " +
  "takes 4 GB of memory, and is slow without a GPU.";
/** Past the minute for which most proxies keep a connection, so that they never write to one as it closes. */
const KEEP_ALIVE_MS = 75_000;

export const serveCommand = command({
  usage: "serve",
  description: "Run the HTTP service",
  flags: {
    port: withDefault(8710, integer("the port to listen on; 0 takes a free one", 0, 65_535)),
    ...hostFlags,
    apiKey: secret(
      "a bearer key for /verify, /solve, /v1, /jobs, /info and /metrics. Once any key is set, a route without one is closed",
    ),
    feedbackKey: secret("a bearer key for /feedback"),
    adminKey: secret("a bearer key for /prms, /training/runs and /feedback"),
    search,
    searchDefaults,
    relayRoute,
    storeResponses: toggle("hold the conversations of /v1/responses in memory, for previous_response_id"),
    responseCacheMb: withDefault(RESPONSE_CACHE_MB, integer("memory for what /v1/responses holds", 1)),
    ...limitFlags,
    ...queueFlags,
    drainSeconds,
    logLevel,
    ...prmFlags,
    ...solverFlags,
    ...trainingFlags,
  },
  async run(settings, _args, signal) {
    const keys = { api: settings.apiKey, feedback: settings.feedbackKey, admin: settings.adminKey };
    const hosts = await hostsOf(settings, keys);
    const [limits, log] = [limitsOf(settings), openLog(settings.logLevel)];
    const defaults = validate(SearchDefaults.optional(), settings.searchDefaults, { limits });

    await withAllModels(settings, async ({ prms, solvers, verifier }) => {
      if (isClosed("api", keys))
        notify("/verify, /solve and /v1 are closed, as other keys are set. Give --api-key too.");
      await followVersions(prms);
      // Starts the checks' thread, for which the end of the first /v1 reply would otherwise wait.
      await verifier.check?.({ problem: "", steps: [] }, new AbortController().signal);

      await withTraining(settings, prms, async (training) => {
        const responses = new ResponseStore({
          conversations: settings.storeResponses,
          bytes: settings.responseCacheMb * 2 ** 20,
        });
        const [metrics, drain] = [new Metrics(), new Drain()];
        sampleProcess(metrics, prms);
        sampleRuns(metrics, training.runs);
        await withJobQueue(settings, { limits, log, metrics }, async (jobs) => {
          const services = {
            prms,
            solvers,
            responses,
            jobs,
            defaultSearch: settings.search,
            searchDefaults: defaults,
            relayRoutes: settings.relayRoute,
            ...training,
          };
          const app = createApp({ services, keys, hosts, limits, log, metrics, drain });
          const { server, url } = await listen(app, settings.host, settings.port);
          server.keepAliveTimeout = KEEP_ALIVE_MS;
          // The backstop, for the rest of a body that was refused.
          server.requestTimeout = server.headersTimeout + Math.ceil(limits.uploadSeconds * 1000);
          print(`Stepwise is listening on ${url}, with the PRM ${verifier.id}.`);
          if (settings.prm === undefined && !settings.prms?.size) print(BETTER_PRM);

          if (!signal.aborted) await once(signal, "abort");
          log.info({ seconds: settings.drainSeconds }, "draining");
          log.info({ cut_short: await drain.stop(server, settings.drainSeconds) }, "stopped");
        });
      });
    });
  },
});
