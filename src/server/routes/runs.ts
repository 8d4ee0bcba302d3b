import { z } from "zod";
import { Run, RunRequest, RunSummary } from "../../core/run-schema.js";
import { withVersions } from "../../store/versions/versioned-prm.js";
import { planRun } from "../../training/runs/catalogue.js";
import { route } from "../route.js";

export const RunList = z.object({ runs: z.array(RunSummary).describe("Newest first.") });

export const startRunRoute = route({
  method: "post",
  path: "/training/runs",
  operationId: "startRun",
  summary: "Train a candidate in the background, and make it live if it passes the gate",
  description:
    "A server holds at most eight unfinished runs, and the last 200 records are kept. A run that " +
    "its server's end cuts short fails as `interrupted`, and is not resumed.",
  access: "admin",
  body: RunRequest,
  bodyOptional: true,
  status: 202,
  reply: Run,
  errors: ["not_found", "conflict", "overloaded", "storage_failed"],
  async handle(body, { prms, runs, catalogue, response }) {
    const { name } = withVersions(prms.find(body.prm));
    const { run } = await runs.submit(planRun({ ...body, prm: name, trigger: "request" }, catalogue));
    response.location(`/training/runs/${run.id}`);
    return run;
  },
});

export const listRunsRoute = route({
  method: "get",
  path: "/training/runs",
  operationId: "listRuns",
  summary: "The training runs, without their curves and reports",
  access: "admin",
  reply: RunList,
  errors: ["storage_failed"],
  handle: async (_, { runs }) => RunList.parse({ runs: await runs.list() }),
});

export const getRunRoute = route({
  method: "get",
  path: "/training/runs/{id}",
  operationId: "getRun",
  summary: "A run, with its training curve and gate report",
  access: "admin",
  reply: Run,
  errors: ["invalid_config", "storage_failed"],
  handle: (_, { runs, params: { id = "" } }) => runs.get(id),
});

export const cancelRunRoute = route({
  method: "delete",
  path: "/training/runs/{id}",
  operationId: "cancelRun",
  summary: "Cancel a run. Its record stays",
  access: "admin",
  reply: Run,
  errors: ["conflict", "invalid_config", "storage_failed"],
  handle: (_, { runs, params: { id = "" } }) => runs.cancel(id),
});
