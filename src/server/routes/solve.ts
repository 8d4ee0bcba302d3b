import { z } from "zod";
import { SolveNode, SolveRequest, SolveResult } from "../../core/solve-schema.js";
import { withDefaults } from "../../search/defaults.js";
import { solve } from "../../search/solve.js";
import { pickSolver } from "../../solver/pick-solver.js";
import { ErrorBody } from "../errors.js";
import { openEventStream, sendEvent } from "../event-stream.js";
import { limitedSearch } from "../limits/limited.js";
import { route } from "../route.js";

const MINIMAL = "return=minimal";
/** Any text will do, as a preference that is not known must be ignored (RFC 7240). */
const Prefer = z
  .string()
  .describe(
    `With \`${MINIMAL}\`, a stream leaves out its \`node\` events, and the scoring that only they need.`,
  );

export const solveRoute = route({
  method: "post",
  path: "/solve",
  operationId: "solve",
  summary: "Search an LLM's samples for the best solution",
  access: "api",
  queue: "search",
  headers: { Prefer },
  body: SolveRequest,
  complete: (sent, { searchDefaults }) => withDefaults(sent, searchDefaults),
  reply: SolveResult,
  events: { node: SolveNode, result: SolveResult, error: ErrorBody },
  errors: ["not_found", "context_exceeded", "solver_unavailable", "prm_unavailable"],
  async handle(body, { verifierFor, solvers, traffic, request, response, limits, searchSeconds, signal }) {
    const chosen = {
      verifier: await verifierFor(body.prm),
      solver: await pickSolver(solvers, body.candidates ? undefined : body.solver, signal),
    };
    if (body.stream) openEventStream(response);
    const isWatched = body.stream && request.get("prefer") !== MINIMAL;
    const onNode = isWatched ? (node: SolveNode) => sendEvent(response, "node", node) : undefined;
    const result = await solve(limitedSearch(body, limits, searchSeconds()), chosen, signal, onNode);
    traffic?.record(body.problem, result.steps);
    if (!body.stream) return result;

    sendEvent(response, "result", result);
    response.end();
    return undefined;
  },
});
