import { hasCode, StepwiseError } from "../../core/errors.js";
import { BatchRequest, Verification, VerifyRequest } from "../../core/verify-schema.js";
import { verifyBatch } from "../../prm/verify-batch.js";
import { BatchResult } from "../batch-result.js";
import { errorBody, isRefusal } from "../errors.js";
import { route } from "../route.js";

export const verifyRoute = route({
  method: "post",
  path: "/verify",
  operationId: "verify",
  summary: "Score each step of a solution",
  access: "api",
  queue: "verify",
  body: VerifyRequest,
  reply: Verification,
  errors: ["not_found", "context_exceeded", "prm_unavailable"],
  async handle(body, { verifierFor, traffic, signal }) {
    const verification = await (await verifierFor(body.prm)).verify(body, signal);
    traffic?.record(body.problem, verification.steps);
    return verification;
  },
});

export const verifyBatchRoute = route({
  method: "post",
  path: "/verify/batch",
  operationId: "verifyBatch",
  summary: "Score many solutions, and return the results in order",
  access: "api",
  queue: "batch",
  body: BatchRequest,
  reply: BatchResult,
  errors: ["prm_unavailable"],
  async handle({ items }, { verifierFor, traffic, limits, metrics, signal }) {
    const outcomes = await Promise.all(verifyBatch(items, verifierFor, signal, limits));
    signal.throwIfAborted();
    // Any other item's fault is its own, or leaves results that are worth having.
    if (outcomes.every((outcome) => hasCode(outcome, "prm_unavailable"))) throw outcomes[0];
    const results = outcomes.map((outcome, index) => {
      if (outcome instanceof StepwiseError) {
        if (isRefusal(outcome)) metrics.countRefusal(outcome);
        return errorBody(outcome, items[index]);
      }
      traffic?.record((items[index] as VerifyRequest).problem, outcome.steps);
      return outcome;
    });
    return { results };
  },
});
