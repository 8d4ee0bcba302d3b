import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { StepwiseError } from "../core/errors.js";
import { excerpt } from "../core/validate.js";
import { requireKey } from "./access.js";
import { clientSignal } from "./client-signal.js";
import { errorBody, httpStatus, toPublicError } from "./errors.js";
import { sendEvent } from "./event-stream.js";
import { readBody } from "./json-body.js";
import type { Models } from "./models.js";
import type { Route } from "./route.js";
import { routes } from "./route-table.js";

export interface AppOptions {
  readonly models: Models;
  readonly apiKey?: string;
  /** Told of faults that are ours, not the client's. */
  readonly report: (error: unknown) => void;
}

export function createApp({ models, apiKey, report }: AppOptions): Express {
  const app = express().disable("x-powered-by").disable("etag");
  for (const route of routes) {
    app[route.method](
      route.path,
      requireKey(route.access === "api" ? apiKey : undefined),
      serve(route, models),
    );
  }
  return app.use(noSuchRoute).use(answerError(report));
}

function serve(route: Route, models: Models): RequestHandler {
  return async (request, response) => {
    const signal = clientSignal(response);
    const body = route.body && (await readBody(route.body, request, response));
    const reply = await route.handle(body, { request, response, models, signal });
    if (reply !== undefined) response.type(route.mediaType ?? "json").send(reply);
  };
}

const noSuchRoute: RequestHandler = ({ method, path }, response) => {
  const allowed = routes.filter((route) => route.path === path).map((route) => route.method.toUpperCase());
  if (allowed.length > 0) {
    response.set("allow", allowed.join(", "));
    throw new StepwiseError(
      "method_not_allowed",
      `${path} does not take ${method}. Use ${allowed.join(" or ")}.`,
    );
  }
  const known = routes.map((route) => `${route.method.toUpperCase()} ${route.path}`).join(", ");
  throw new StepwiseError("not_found", `There is no route ${excerpt(path)}. Use one of: ${known}.`);
};

function answerError(report: AppOptions["report"]): ErrorRequestHandler {
  return (thrown, _request, response, _next) => {
    // The client has left, and what was thrown is the cancelling of its work.
    if (response.destroyed) return;
    const error = toPublicError(thrown, report);
    if (response.headersSent) {
      sendEvent(response, "error", errorBody(error));
      response.end();
    } else {
      response.status(httpStatus[error.code]).json(errorBody(error));
    }
  };
}
