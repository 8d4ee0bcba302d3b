import { z } from "zod";
import { StepwiseError } from "../../core/errors.js";
import { BatchRequest, Verification, VerifyRequest } from "../../core/verify-schema.js";
import { verifyBatch } from "../../prm/verify-batch.js";
import { ErrorBody, errorBody } from "../errors.js";
import { pickVerifier } from "../models.js";
import { route } from "../route.js";

export const BatchResult = z.object({ results: z.array(z.union([Verification, ErrorBody])) });

export const verifyRoute = route({
  method: "post",
  path: "/verify",
  operationId: "verify",
  summary: "Score each step of a solution",
  access: "api",
  body: VerifyRequest,
  reply: Verification,
  errors: ["not_found", "context_exceeded", "prm_unavailable"],
  handle: (body, { models, signal }) => pickVerifier(models, body.prm).verify(body, signal),
});

export const verifyBatchRoute = route({
  method: "post",
  path: "/verify/batch",
  operationId: "verifyBatch",
  summary: "Score many solutions, and return the results in order",
  access: "api",
  body: BatchRequest,
  reply: BatchResult,
  errors: [],
  async handle({ items }, { models, signal }) {
    const outcomes = await Promise.all(verifyBatch(items, (prm) => pickVerifier(models, prm), signal));
    return {
      results: outcomes.map((outcome) => (outcome instanceof StepwiseError ? errorBody(outcome) : outcome)),
    };
  },
});
