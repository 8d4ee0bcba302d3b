import { randomUUID } from "node:crypto";
import type { Request, RequestHandler, Response } from "express";
import type { StepwiseError } from "../core/errors.js";
import { httpStatus, isRefusal } from "./errors.js";
import { describeFault, type Logger } from "./log.js";
import type { Metrics } from "./metrics/metrics.js";
import { withoutPrompts } from "./redact.js";
import type { Route } from "./route.js";

const SANE_ID = /^[\w.:=+/-]{1,128}$/;
/** As nginx writes it. */
const CLIENT_LEFT = 499;

/** What becomes known of one request as it is served. */
export interface Trace {
  route?: Route;
  /** Never logged. It tells what to strike from a message that quotes it. */
  body?: unknown;
  queueMs?: number;
  error?: StepwiseError;
  /** What was thrown, where the fault is ours. */
  fault?: unknown;
}

/** Node never closes a reply that waits behind another on its connection, if the client leaves first. */
function closeWithConnection({ socket }: Request, response: Response): void {
  if (response.socket) return;
  const close = (): void => void response.destroy().emit("close");
  socket.setMaxListeners(0).once("close", close);
  response.once("socket", () => socket.off("close", close));
}

export function traceOf(response: Response): Trace {
  return response.locals;
}

/** Gives each request an id, and at its end a line in the log and a count. Neither holds its URL, headers or body. */
export function traceRequests(log: Logger, metrics: Metrics): RequestHandler {
  return (request, response, next) => {
    const [arrived, offered] = [performance.now(), request.get("x-request-id") ?? ""];
    const id = SANE_ID.test(offered) ? offered : randomUUID();
    response.set("x-request-id", id).once("close", () => {
      const { route, body, queueMs, error, fault } = traceOf(response);
      const name = route ? `${route.method.toUpperCase()} ${route.path}` : "other";
      const ms = performance.now() - arrived;
      // A stream that fails has already said 200.
      const status = error
        ? httpStatus[error.code]
        : response.writableFinished
          ? response.statusCode
          : CLIENT_LEFT;
      metrics.requests.inc({ route: name, status });
      if (error && isRefusal(error)) metrics.countRefusal(error);
      else metrics.requestSeconds.observe({ route: name }, ms / 1000);

      const line = {
        request_id: id,
        route: name,
        status,
        ms: Math.round(ms),
        queue_ms: queueMs,
        code: error?.code,
      };
      if (error && !isRefusal(error)) {
        const cause = fault === undefined ? { message: error.message } : describeFault(fault);
        log.error({ ...line, error: { ...cause, message: withoutPrompts(cause.message, body) } }, "request");
      } else if (!error && (status >= 500 || status === 401 || status === 403)) {
        log.error(
          { ...line, error: { message: "The solver answered so, and it was passed on." } },
          "request",
        );
      } else if (error || (route && !route.probe)) log.info(line, "request");
    });
    closeWithConnection(request, response);
    next();
  };
}
