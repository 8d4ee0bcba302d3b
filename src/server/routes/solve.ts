import { SolveNode, SolveRequest, SolveResult } from "../../core/solve-schema.js";
import { solve } from "../../search/solve.js";
import { ErrorBody } from "../errors.js";
import { openEventStream, sendEvent } from "../event-stream.js";
import { pickSolver, pickVerifier } from "../models.js";
import { route } from "../route.js";

export const solveRoute = route({
  method: "post",
  path: "/solve",
  operationId: "solve",
  summary: "Search an LLM's samples for the best solution",
  access: "api",
  body: SolveRequest,
  reply: SolveResult,
  events: { node: SolveNode, result: SolveResult, error: ErrorBody },
  errors: ["not_found", "context_exceeded", "solver_unavailable", "prm_unavailable"],
  async handle(body, { models, response, signal }) {
    const chosen = {
      verifier: pickVerifier(models, body.prm),
      solver: body.candidates ? models.solver : await pickSolver(models, body.solver, signal),
    };
    if (!body.stream) return solve(body, chosen, signal);

    openEventStream(response);
    const result = await solve(body, chosen, signal, (node) => sendEvent(response, "node", node));
    sendEvent(response, "result", result);
    response.end();
    return undefined;
  },
});
