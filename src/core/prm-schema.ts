import { z } from "zod";
import { GateReport, Lineage } from "./gate-schema.js";

export const Provenance = z.object({
  created_at: z.iso.datetime(),
  run: z.string().describe("The training run that made it."),
  lineage: Lineage,
  gate: GateReport,
});
export type Provenance = z.infer<typeof Provenance>;

export const PrmVersion = z.object({
  version: z.string(),
  active: z.boolean(),
  configured: z.boolean().describe("It is the configured folder, from which all the others descend."),
  keep: z.boolean().describe("It is never pruned."),
  ...Provenance.partial().shape,
});
export type PrmVersion = z.infer<typeof PrmVersion>;

export const PrmInfo = z.object({
  name: z.string(),
  active: z.string().describe("The version that serves a request which names none."),
  warning: z.string().optional().describe("Why that is not the version that was last activated."),
  remote: z
    .object({ kind: z.string(), model: z.string() })
    .optional()
    .describe("Set where another server runs it. It then has one version, and cannot be trained."),
  versions: z.array(PrmVersion).describe("Newest first."),
  unreadable: z
    .array(z.object({ version: z.string(), reason: z.string() }))
    .optional()
    .describe("Stored versions that are damaged, or from a later release. They are not in `versions`."),
});
export type PrmInfo = z.infer<typeof PrmInfo>;
