import { stringify } from "yaml";
import { z } from "zod";
import type { ErrorCode } from "../core/errors.js";
import { EXAMPLE_REQUESTS } from "../core/examples.js";
import { FeedbackRequest } from "../core/feedback-schema.js";
import { GateReport, Lineage } from "../core/gate-schema.js";
import { JobRequest } from "../core/job-schema.js";
import { ChatCompletionRequest, ResponseRequest, SearchOptions } from "../core/openai-schema.js";
import { PrmInfo, PrmVersion } from "../core/prm-schema.js";
import { Round } from "../core/round-schema.js";
import { Run, RunRequest, RunSummary } from "../core/run-schema.js";
import {
  Repair,
  SolveCandidate,
  SolveNode,
  SolveRequest,
  SolveResult,
  SolveStep,
} from "../core/solve-schema.js";
import { BatchRequest, Check, ScoredStep, Verification, VerifyRequest } from "../core/verify-schema.js";
import { version } from "../core/version.js";
import { opens } from "./access.js";
import { BatchResult } from "./batch-result.js";
import { ErrorBody, httpStatus } from "./errors.js";
import { Job } from "./jobs/job.js";
import { parametersOf, type Route } from "./route.js";
import { routes } from "./route-table.js";
import { PrmList } from "./routes/prms.js";
import { RunList } from "./routes/runs.js";

const BODY_ERRORS: ErrorCode[] = [
  "invalid_request",
  "upload_timed_out",
  "payload_too_large",
  "unsupported_media_type",
  "limit_exceeded",
  "overloaded",
];

const named = z.registry<{ id: string }>();
const requests = {
  VerifyRequest,
  BatchRequest,
  SolveRequest,
  JobRequest,
  FeedbackRequest,
  RunRequest,
  ChatCompletionRequest,
  ResponseRequest,
  SearchOptions,
};
const replies = {
  Verification,
  ScoredStep,
  Check,
  BatchResult,
  SolveResult,
  SolveCandidate,
  SolveStep,
  Repair,
  SolveNode,
  Job,
  PrmList,
  PrmInfo,
  PrmVersion,
  RunList,
  Run,
  RunSummary,
  Round,
  Lineage,
  GateReport,
  ErrorBody,
};
for (const [id, schema] of Object.entries({ ...requests, ...replies })) named.add(schema, { id });

const examples: Readonly<Record<string, object>> = EXAMPLE_REQUESTS;

const pointer = (id: string): string => `#/components/schemas/${id}`;

const RELAYED_ERROR = {
  "application/json": {
    schema: { anyOf: [{ $ref: pointer("ErrorBody") }, { description: "The solver's own, passed through." }] },
  },
  "text/plain": { schema: { type: "string" } },
};

/** The text of `openapi.yaml`. */
export function openApiYaml(): string {
  const paths: Record<string, object> = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method]: operation(route) };
  // "input" keeps defaulted fields optional, and leaves replies open to the fields of later releases.
  const { schemas } = z.toJSONSchema(named, { io: "input", uri: pointer });
  const document = {
    openapi: "3.1.0",
    info: {
      title: "Stepwise",
      version,
      description:
        "Scores each step of a solution with a process reward model, and searches with those scores. " +
        "**Indexes start at 0,** so `first_error: 0` is the first step. A bound marked `x-limit` is a default, " +
        "which the server's --limit flags change. A failure has OpenAI's shape, and in a stream it is the last event, " +
        "`error`. A 429 comes with `Retry-After`, and a 503 is worth another try. Any route can also answer 405 " +
        "`method_not_allowed` or 500 `internal`.",
      license: { name: "Apache-2.0", identifier: "Apache-2.0" },
    },
    paths,
    components: {
      schemas: Object.fromEntries(Object.entries(schemas).map(([id, schema]) => [id, embedded(schema)])),
      securitySchemes: Object.fromEntries(
        Object.keys(opens).map((name) => [
          `${name}Key`,
          {
            type: "http",
            scheme: "bearer",
            description: `The server's --${name}-key. Needed once any key is set.`,
          },
        ]),
      ),
    },
  };
  const body = stringify(document, { aliasDuplicateObjects: false, lineWidth: 110 });
  return `# Generated from the zod schemas by \`npm run openapi\`.\n${body}`;
}

function operation(route: Route): object {
  const keys = route.access === "anyone" ? [] : opens[route.access];
  const parameters = parametersOf(route).map((name) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const headers = Object.entries(route.headers ?? {}).map(([name, schema]) => ({
    name,
    in: "header",
    schema: schemaOf(schema),
  }));
  const content = { [route.mediaType ?? "application/json"]: { schema: schemaOf(route.reply) } };
  const responses: Record<number | string, object> = {
    [route.status ?? 200]: {
      description: "Success.",
      content: { ...content, ...(route.events && eventStream(route.events)) },
    },
  };
  const errors: ErrorCode[] = [...route.errors, ...(route.body || route.upload ? BODY_ERRORS : [])];
  if (keys.length > 0) errors.push("unauthorized", "forbidden", "cross_origin");
  if (!route.probe) errors.push("rate_limited", "shutting_down", "timed_out");
  if (parameters.length > 0) errors.push("invalid_request", "not_found");
  for (const status of new Set(errors.map((code) => httpStatus[code]))) {
    const codes = new Set(errors.filter((code) => httpStatus[code] === status));
    responses[status] = {
      description: [...codes].map((code) => `\`${code}\``).join(", "),
      content: route.relays ? RELAYED_ERROR : json(ErrorBody),
    };
  }
  if (route.relays) responses.default = { description: "The solver's own error.", content: RELAYED_ERROR };

  return {
    operationId: route.operationId,
    summary: route.summary,
    description: route.description,
    ...(keys.length > 0 && { security: [...keys.map((name) => ({ [`${name}Key`]: [] })), {}] }),
    ...(parameters.length + headers.length > 0 && { parameters: [...parameters, ...headers] }),
    ...(route.body && {
      requestBody: { required: !route.bodyOptional, content: json(route.body, examples[route.operationId]) },
    }),
    ...(route.upload && {
      requestBody: { content: { "multipart/form-data": { schema: { type: "object" } } } },
    }),
    responses,
  };
}

/** The schema is that of one event. OpenAI's streams have events of their own, which are not listed. */
function eventStream(events: NonNullable<Route["events"]>): object {
  const kinds = Object.entries(events).map(([event, schema]) => ({
    required: ["event", "data"],
    properties: {
      event: { const: event },
      data: { type: "string", contentMediaType: "application/json", contentSchema: schemaOf(schema) },
    },
  }));
  const description = `With \`stream\`: server-sent events${kinds.length > 0 ? "" : ", as in OpenAI's API"}.`;
  return {
    "text/event-stream": {
      schema: { type: "object", description, ...(kinds.length > 0 && { oneOf: kinds }) },
    },
  };
}

function json(schema: z.ZodType, example?: object): object {
  return { "application/json": { schema: schemaOf(schema), example } };
}

function schemaOf(schema: z.ZodType): object {
  const id = named.get(schema)?.id;
  return id ? { $ref: pointer(id) } : embedded(z.toJSONSchema(schema, { io: "input" }));
}

function embedded({ $schema: _dialect, $id: _id, ...schema }: z.core.JSONSchema.BaseSchema): object {
  return schema;
}
