import { readFile } from "node:fs/promises";
import { z } from "zod";
import { packagePath } from "../../core/package-path.js";
import { renamed } from "../../prm/registry.js";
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
  summary: "Whether the default PRM can score. It does not wait for a solver",
  access: "anyone",
  reply: z.object({ status: z.literal("ready"), prm: z.string(), device: z.string() }),
  errors: ["prm_unavailable"],
  async handle(_, { prms }) {
    const [first] = prms.all;
    const { prm, device } = await first.ready();
    return { status: "ready" as const, prm: renamed(first.name, prm), device };
  },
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
