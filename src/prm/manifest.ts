import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, StepwiseError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";
import { readTextFile } from "../core/text-file.js";
import { validate } from "../core/validate.js";
import { Aggregate, Score } from "../core/verify-schema.js";
import { EvidenceHead } from "./evidence-head.js";

export const MANIFEST_FORMAT = 1;
export const BUNDLED_PRM = packagePath("models/stepwise-small");

const Identifier = z.string().regex(/^\w[\w.-]*$/, "may hold only letters, digits, `.`, `_` and `-`");

function pattern(slot: string): z.ZodString {
  return z.string().refine((text) => text.split(slot).length === 2, `must hold ${slot} once`);
}

export const Manifest = z.object({
  format: z.literal(MANIFEST_FORMAT),
  name: Identifier,
  version: Identifier,
  /** A step's score is read at the last token of its pattern. */
  template: z.object({
    problem: pattern("{problem}"),
    step: pattern("{step}").refine((text) => !text.endsWith("{step}"), "must end with a marker"),
  }),
  /** How the graph's logit becomes a score. */
  head: z.literal("sigmoid"),
  evidence: EvidenceHead.optional(),
  /** Whether it is shown steps without their repeats and asides. A PRM that can judge prose is better shown all. */
  plain: z.boolean().optional(),
  architecture: z.object({
    layers: z.int().positive(),
    kv_heads: z.int().positive(),
    head_dim: z.int().positive(),
  }),
  context_length: z.int().positive(),
  threshold: Score,
  aggregate: Aggregate,
  /** How the weights were made. For people; serving reads none of it. */
  training: z.record(z.string(), z.unknown()).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export function prmId({ name, version }: Manifest): string {
  return `${name}@${version}`;
}

export async function readManifest(folder: string): Promise<Manifest> {
  const file = join(folder, "manifest.json");
  const stored = await readModelJson(file);
  const format = (stored as { format?: unknown } | null)?.format;
  if (typeof format === "number" && format > MANIFEST_FORMAT) {
    throw new StepwiseError(
      "invalid_model",
      `${file} has format ${format}, and this release reads up to ${MANIFEST_FORMAT}. Upgrade Stepwise.`,
    );
  }
  return validate(Manifest, stored, { code: "invalid_model", subject: file });
}

export async function writeManifest(folder: string, manifest: Manifest): Promise<Manifest> {
  // Parsing puts the fields in the schema's order.
  const ordered = Manifest.parse(manifest);
  await writeFile(join(folder, "manifest.json"), `${JSON.stringify(ordered, null, 2)}\n`);
  return ordered;
}

export async function readModelJson(file: string): Promise<unknown> {
  const text = await readTextFile(file, "invalid_model");
  try {
    return JSON.parse(text);
  } catch (cause) {
    const message = `${file} is not JSON (${messageOf(cause)}). Mend it, or copy the model's folder again.`;
    throw new StepwiseError("invalid_model", message, { cause });
  }
}
