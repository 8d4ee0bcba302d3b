import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { StepwiseError } from "../core/errors.js";
import { excerpt } from "../core/validate.js";
import { type Keys, requireKey } from "./access.js";
import { clientSignal } from "./client-signal.js";
import { errorBody, httpStatus, toPublicError } from "./errors.js";
import { sendEvent } from "./event-stream.js";
import { hasNoBody, readBody } from "./json-body.js";
import { pages } from "./pages.js";
import { expressPath, type Route } from "./route.js";
import { routes } from "./route-table.js";
import type { Services } from "./services.js";

export interface AppOptions {
  readonly services: Services;
  readonly keys: Keys;
  /** Told of faults that are ours, not the client's. */
  readonly report: (error: unknown) => void;
}

export function createApp({ services, keys, report }: AppOptions): Express {
  const app = express().disable("x-powered-by").disable("etag");
  for (const route of routes) {
    app[route.method](expressPath(route), requireKey(route.access, keys), serve(route, services));
  }
  for (const route of routes) app.all(expressPath(route), wrongMethod(route));
  return app.use(pages()).use(noSuchRoute).use(answerError(report));
}

function serve(route: Route, services: Services): RequestHandler {
  return async (request, response) => {
    const signal = clientSignal(response);
    const body =
      route.bodyOptional && hasNoBody(request)
        ? route.body?.parse({})
        : route.body && (await readBody(route.body, request, response));
    const params = request.params as Record<string, string>;
    const reply = await services.prms.withVerifiers((verifierFor) =>
      route.handle(body, { ...services, request, response, params, verifierFor, signal }),
    );
    if (reply !== undefined)
      response
        .status(route.status ?? 200)
        .type(route.mediaType ?? "json")
        .send(reply);
  };
}

function wrongMethod({ path }: Route): RequestHandler {
  const allowed = routes.filter((route) => route.path === path).map((route) => route.method.toUpperCase());
  return ({ method }, response) => {
    response.set("allow", allowed.join(", "));
    throw new StepwiseError(
      "method_not_allowed",
      `${path} does not take ${method}. Use ${allowed.join(" or ")}.`,
    );
  };
}

const noSuchRoute: RequestHandler = ({ path }) => {
  const known = routes.map((route) => `${route.method.toUpperCase()} ${route.path}`).join(", ");
  throw new StepwiseError("not_found", `There is no route ${excerpt(path)}. Use one of: ${known}.`);
};

function answerError(report: AppOptions["report"]): ErrorRequestHandler {
  return (thrown, _request, response, _next) => {
    // The client has left, and what was thrown is the cancelling of its work.
    if (response.destroyed) return;
    const badPath = thrown instanceof URIError && "status" in thrown;
    const error = badPath
      ? new StepwiseError("invalid_request", "The path is not valid percent-encoding. Write % as %25.")
      : toPublicError(thrown, report);
    if (error.code === "overloaded" && !response.headersSent) response.set("retry-after", "10");
    if (response.headersSent) {
      sendEvent(response, "error", errorBody(error));
      response.end();
    } else {
      response.status(httpStatus[error.code]).json(errorBody(error));
    }
  };
}
