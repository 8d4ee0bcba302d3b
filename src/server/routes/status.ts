import { readFile } from "node:fs/promises";
import { z } from "zod";
import { packagePath } from "../../core/package-path.js";
import { route } from "../route.js";

export const healthRoute = route({
  method: "get",
  path: "/health",
  operationId: "health",
  summary: "Whether the server is running",
  access: "anyone",
  reply: z.object({ status: z.literal("ok") }),
  errors: [],
  handle: async () => ({ status: "ok" as const }),
});

export const readyRoute = route({
  method: "get",
  path: "/ready",
  operationId: "ready",
  summary: "Whether the PRM can score. It does not wait for a solver",
  access: "anyone",
  reply: z.object({ status: z.literal("ready"), prm: z.string(), device: z.string() }),
  errors: ["prm_unavailable"],
  handle: async (_, { prms }) => ({ status: "ready" as const, ...(await prms.all[0].ready()) }),
});

export const openApiRoute = route({
  method: "get",
  path: "/openapi.yaml",
  operationId: "openapi",
  summary: "This document",
  access: "anyone",
  reply: z.string(),
  mediaType: "application/yaml",
  errors: [],
  handle: () => readFile(packagePath("openapi.yaml"), "utf8"),
});
