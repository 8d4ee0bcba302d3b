import express, { type Express } from "express";
import { StepwiseError } from "../../core/errors.js";
import type { PrmRegistry } from "../../prm/registry.js";
import { authenticate } from "../access.js";
import { answerError } from "../app.js";
import type { Logger } from "../log.js";
import { requireOwnOrigin } from "../origin.js";
import { healthRoute, metricsRoute, readiness, readyRoute } from "../routes/status.js";
import type { Serving } from "../serve-route.js";
import { traceOf, traceRequests } from "../trace.js";
import type { JobWorker } from "./worker.js";

interface Probed extends Pick<Serving, "keys" | "hosts" | "metrics"> {
  readonly worker: JobWorker;
  readonly prms: PrmRegistry;
  readonly log: Logger;
}

/** What an orchestrator may ask of a worker. The replies are the server's. */
export function probeApp({ worker, prms, keys, hosts, metrics, log }: Probed): Express {
  return express()
    .disable("x-powered-by")
    .disable("etag")
    .use(traceRequests(log, metrics))
    .use((request, response, next) => {
      traceOf(response).route = [healthRoute, readyRoute, metricsRoute].find(
        ({ path }) => path === request.path,
      );
      next();
    })
    .get("/health", (_request, response) => response.json({ status: "ok" }))
    .get("/ready", async (_request, response) => {
      worker.requireReady();
      response.json(await readiness(prms));
    })
    .get("/metrics", async (request, response) => {
      if (!authenticate("api", keys, request, response)) requireOwnOrigin(request, hosts);
      response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
    })
    .use(() => {
      const message =
        "A worker has only GET /health, /ready and /metrics. Send all else to `stepwise serve`.";
      throw new StepwiseError("not_found", message);
    })
    .use(answerError);
}
