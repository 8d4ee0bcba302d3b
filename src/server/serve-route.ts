import type { Request, RequestHandler, Response } from "express";
import { LimitError, type Limits } from "../core/limits.js";
import { authenticate, type Keys } from "./access.js";
import type { Drain } from "./drain.js";
import { hasNoBody, readBody } from "./json-body.js";
import { HeldBytes, type Holding } from "./limits/held-bytes.js";
import { limitedVerifier } from "./limits/limited.js";
import { QUEUE_NAMES, Queue, type QueueName } from "./limits/queue.js";
import { RateLimit } from "./limits/rate.js";
import { readUpload } from "./limits/upload.js";
import { meteredSolvers, meteredVerifier } from "./metrics/metered.js";
import type { Metrics } from "./metrics/metrics.js";
import { type Hosts, requireOwnOrigin } from "./origin.js";
import type { Route } from "./route.js";
import type { Services } from "./services.js";
import { traceOf } from "./trace.js";

/** A search ends this much before the time limit, or a twentieth of it, so that its result is in time. */
const SEARCH_MARGIN_SECONDS = 1;

export interface Serving {
  readonly services: Services;
  readonly keys: Keys;
  readonly hosts: Hosts;
  readonly limits: Limits;
  readonly metrics: Metrics;
  readonly drain: Drain;
}

/** Makes each route's handler. The checks go from cheap to costly, and all but the body's come before it is read. */
export function routeServer({
  services,
  keys,
  hosts,
  limits,
  metrics,
  drain,
}: Serving): (route: Route) => RequestHandler {
  const solvers = meteredSolvers(services.solvers, metrics);
  const rate = new RateLimit(limits.rate);
  const held = new HeldBytes(limits.heldBytes, (total) => metrics.heldBytes.set(total));
  const queues = Object.fromEntries(
    QUEUE_NAMES.map((queue) => {
      const running = queue === "relay" ? limits.relays : limits.running;
      return [queue, new Queue({ ...limits, running }, (depth) => metrics.queueDepth.set({ queue }, depth))];
    }),
  ) as Record<QueueName, Queue>;
  const searchMs = 1000 * (limits.seconds - Math.min(SEARCH_MARGIN_SECONDS, limits.seconds / 20));

  function admit({ access, probe, queue }: Route, request: Request, response: Response): void {
    if (access === "anyone") return;
    const key = authenticate(access, keys, request, response);
    if (!key) requireOwnOrigin(request, hosts);
    if (probe) return;
    drain.requireOpen();
    if (queue) queues[queue].requireRoom();
    rate.take(key ?? request.socket.remoteAddress ?? "");
  }

  async function perform(
    route: Route,
    request: Request,
    response: Response,
    holding: Holding,
    signal: AbortSignal,
  ) {
    const searchEnds = performance.now() + searchMs;
    const trace = traceOf(response);
    const complete = (sent: unknown) => route.complete?.(sent, services) ?? sent;
    trace.body =
      route.bodyOptional && hasNoBody(request)
        ? route.body?.parse({})
        : route.body && (await readBody(route.body, request, { limits, holding, signal }, complete));

    const inQueue = <T>(queue: QueueName, work: () => Promise<T>): Promise<T> => {
      const stopWaiting = metrics.stageSeconds.startTimer({ stage: "queue" });
      return queues[queue].run(signal, () => {
        trace.queueMs = (trace.queueMs ?? 0) + Math.round(stopWaiting() * 1000);
        return work();
      });
    };
    const handle = () =>
      services.prms.withVerifiers((verifierFor) =>
        route.handle(trace.body, {
          ...services,
          ...{ solvers, limits, metrics, drain, request, response, signal, inQueue },
          params: request.params as Record<string, string>,
          verifierFor: async (wanted) =>
            meteredVerifier(limitedVerifier(await verifierFor(wanted), limits), metrics),
          readBytes: () => readUpload(request, { limits, holding, signal }),
          searchSeconds: () => Math.max(0, searchEnds - performance.now()) / 1000,
        }),
      );
    return route.queue ? inQueue(route.queue, handle) : handle();
  }

  return (route) => async (request, response) => {
    traceOf(response).route = route;
    admit(route, request, response);

    const work = new AbortController();
    const closed = new Promise((resolve) => response.once("close", resolve)).then(() => {
      if (!response.writableFinished) work.abort();
    });
    const timer = setTimeout(() => {
      const message = `The request was not done within ${limits.seconds} s. Send less at once, or send it as a job.`;
      work.abort(new LimitError("seconds", message));
    }, limits.seconds * 1000);
    const holding = held.open();
    const counted = route.probe ? 0 : 1;
    metrics.inFlight.inc(counted);
    if (!route.probe) drain.hold(response, work);
    try {
      const reply = await perform(route, request, response, holding, work.signal);
      if (reply !== undefined)
        response
          .status(route.status ?? 200)
          .type(route.mediaType ?? "json")
          .send(reply);
    } catch (error) {
      throw work.signal.aborted ? work.signal.reason : error;
    } finally {
      clearTimeout(timer);
      // A reply that is not read stays in memory, so its request counts until it has gone.
      const unread = setTimeout(() => response.destroy(), limits.uploadSeconds * 1000);
      void closed.then(() => {
        clearTimeout(unread);
        holding.release();
        metrics.inFlight.dec(counted);
      });
    }
  };
}
