import { readFile } from "node:fs/promises";
import { z } from "zod";
import { ServerInfo } from "../../core/info-schema.js";
import { packagePath } from "../../core/package-path.js";
import { type PrmRegistry, renamed } from "../../prm/registry.js";
import { route } from "../route.js";

export const healthRoute = route({
  method: "get",
  path: "/health",
  operationId: "health",
  summary: "Whether the server is running",
  access: "anyone",
  probe: true,
  reply: z.object({ status: z.literal("ok") }),
  errors: [],
  handle: async () => ({ status: "ok" as const }),
});

export const readyRoute = route({
  method: "get",
  path: "/ready",
  operationId: "ready",
  summary: "Whether the default PRM can score, and the server is not stopping. It does not wait for a solver",
  access: "anyone",
  probe: true,
  reply: z.object({ status: z.literal("ready"), prm: z.string(), device: z.string() }),
  errors: ["prm_unavailable", "shutting_down"],
  async handle(_, { prms, drain }) {
    drain.requireOpen();
    return readiness(prms);
  },
});

export async function readiness({
  all: [first],
}: PrmRegistry): Promise<{ status: "ready"; prm: string; device: string }> {
  const { prm, device } = await first.ready();
  return { status: "ready", prm: renamed(first.name, prm), device };
}

export const infoRoute = route({
  method: "get",
  path: "/info",
  operationId: "info",
  summary: "The PRMs that a request can name, and the state of the default solver. It calls neither",
  access: "api",
  probe: true,
  reply: ServerInfo,
  errors: [],
  handle: async (
    _,
    {
      prms,
      solvers: {
        all: [solver],
      },
    },
  ) => ({
    prms: prms.all.map(({ name, hasNetwork }) => ({ name, network: hasNetwork })),
    solver: { model: solver.name, ...solver.status?.() },
  }),
});

export const metricsRoute = route({
  method: "get",
  path: "/metrics",
  operationId: "metrics",
  summary: "Metrics, in Prometheus's text format",
  description: [
    "Beside Node's own metrics, these all have the prefix `stepwise_`.\n",
    "- `requests_total{route, status}` and `request_seconds{route}`: requests that have ended.",
    "- `stage_seconds{stage}`: time in the `queue`, or in one `solver` or `prm` call.",
    "- `refusals_total{reason}`: by limit, such as `limit_queue`, or else by error code.",
    "- `requests_in_flight`, `queue_depth{queue}`, `calls_in_flight{stage}` and `held_bytes`: zero when idle.",
    "- `prm_tokens_total{source}`: `computed` or `cached`.",
    "- `solver_tokens_total{kind}`: `prompt` or `completion`, of searches, chats and responses.",
    "- `prm_live{prm, version}`, `prm_restarts`, `prm_resident_memory_bytes{prm}` and `training_runs{status}`.",
    "- `stepwise_jobs{status}`: the whole queue's, from every server, so take the `max`.",
    "- `stepwise_job_attempt_seconds{type, outcome}`, from workers: `succeeded`, `failed`, `retried`, `returned` or `dropped`.",
  ].join("\n"),
  access: "api",
  probe: true,
  reply: z.string(),
  mediaType: "text/plain; version=0.0.4",
  errors: [],
  handle: (_, { metrics }) => metrics.registry.metrics(),
});

export const openApiRoute = route({
  method: "get",
  path: "/openapi.yaml",
  operationId: "openapi",
  summary: "This document",
  access: "anyone",
  probe: true,
  reply: z.string(),
  mediaType: "application/yaml",
  errors: [],
  handle: () => readFile(packagePath("openapi.yaml"), "utf8"),
});
