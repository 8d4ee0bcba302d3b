import pLimit from "p-limit";
import { StepwiseError } from "../core/errors.js";
import type { Limits } from "../core/limits.js";
import { validate } from "../core/validate.js";
import { type Verification, VerifyRequest } from "../core/verify-schema.js";
import type { VerifierFor } from "./registry.js";

/** Enough to fill the PRM's packs, and few enough that other callers' work gets in between. */
const ITEMS_AT_ONCE = 16;

/** One outcome for each item, in order. A bad item costs only itself. */
export function verifyBatch(
  items: readonly unknown[],
  verifierFor: VerifierFor,
  signal: AbortSignal,
  limits?: Limits,
): Promise<Verification | StepwiseError>[] {
  const limit = pLimit(ITEMS_AT_ONCE);
  return items.map((item) =>
    limit(async () => {
      try {
        signal.throwIfAborted();
        const request = validate(VerifyRequest, item, { subject: "This item", limits });
        return await (await verifierFor(request.prm)).verify(request, signal);
      } catch (error) {
        if (error instanceof StepwiseError) return error;
        throw error;
      }
    }),
  );
}
