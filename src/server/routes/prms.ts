import { z } from "zod";
import { PrmInfo, PrmVersion } from "../../core/prm-schema.js";
import { withVersions } from "../../store/versions/versioned-prm.js";
import { route } from "../route.js";

export const PrmList = z.object({ prms: z.array(PrmInfo) });

export const listPrmsRoute = route({
  method: "get",
  path: "/prms",
  operationId: "listPrms",
  summary: "The configured PRMs, with each version's lineage and gate report",
  access: "admin",
  reply: PrmList,
  errors: ["storage_failed"],
  handle: async (_, { prms }) => ({ prms: await Promise.all(prms.all.map((prm) => prm.describe())) }),
});

export const activateRoute = route({
  method: "post",
  path: "/prms/{name}/activate",
  operationId: "activateVersion",
  summary: "Make a version live. An older one rolls back",
  access: "admin",
  body: z.strictObject({ version: z.string().min(1).max(256) }),
  reply: PrmInfo,
  errors: ["conflict", "storage_failed"],
  async handle({ version }, { prms, params }) {
    const prm = withVersions(prms.find(params.name, "name"));
    await prm.activate(version);
    return prm.describe();
  },
});

export const keepRoute = route({
  method: "patch",
  path: "/prms/{name}/versions/{version}",
  operationId: "keepVersion",
  summary: "Say whether a version is safe from pruning. The configured one always is",
  access: "admin",
  body: z.strictObject({ keep: z.boolean() }),
  reply: PrmVersion,
  errors: ["conflict", "storage_failed"],
  handle: ({ keep }, { prms, params: { name, version = "" } }) =>
    withVersions(prms.find(name, "name")).setKeep(version, keep),
});
