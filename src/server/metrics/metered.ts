import type { Solver, SolverUsage } from "../../core/solver.js";
import type { Verifier } from "../../core/verifier.js";
import type { Solvers } from "../../solver/pick-solver.js";
import type { Metrics } from "./metrics.js";

/** A reply's `usage` is at its end, or in the last event of its stream. */
const TAIL_BYTES = 4096;

export function meteredVerifier(verifier: Verifier, metrics: Metrics): Verifier {
  return {
    id: verifier.id,
    check: verifier.check?.bind(verifier),
    async verify(request, signal) {
      const verification = await metrics.time("prm", verifier.verify(request, signal));
      metrics.prmTokens.inc({ source: "computed" }, verification.usage.prm_tokens);
      metrics.prmTokens.inc({ source: "cached" }, verification.usage.cached_tokens);
      return verification;
    },
  };
}

export function meteredSolvers({ all, names }: Solvers, metrics: Metrics): Solvers {
  const meteredNames = new Map<Solver, string>();
  const meter = (solver: Solver): Solver => {
    const [metered, name] = [meteredSolver(solver, metrics), names?.get(solver)];
    if (name !== undefined) meteredNames.set(metered, name);
    return metered;
  };
  const [first, ...others] = all;
  return { all: [meter(first), ...others.map(meter)], names: meteredNames };
}

function meteredSolver(solver: Solver, metrics: Metrics): Solver {
  const count = ({ promptTokens, completionTokens }: Omit<SolverUsage, "calls">): void => {
    // A counter throws rather than fall, and these numbers are another server's.
    if (promptTokens > 0) metrics.solverTokens.inc({ kind: "prompt" }, promptTokens);
    if (completionTokens > 0) metrics.solverTokens.inc({ kind: "completion" }, completionTokens);
  };
  const relay = solver.relay?.bind(solver);
  return {
    get name() {
      return solver.name;
    },
    findName: solver.findName?.bind(solver),
    findModels: solver.findModels?.bind(solver),
    relay:
      relay &&
      ((request, read, signal) =>
        metrics.time(
          "solver",
          relay(request, (reply) => read(withUsageRead(reply, count)), signal),
        )),
    extend(path, options, signal) {
      const onUsage = (usage: SolverUsage): void => {
        count(usage);
        options.onUsage(usage);
      };
      const samples = solver.extend(path, { ...options, onUsage }, signal);
      return samples.map((sample) => metrics.time("solver", sample));
    },
  };
}

/** The same reply, which tells of its `usage` once it has been read to the end. */
function withUsageRead(reply: Response, onUsage: (usage: Omit<SolverUsage, "calls">) => void): Response {
  if (!reply.ok || !reply.body) return reply;
  let tail = Buffer.alloc(0);
  const last = (field: RegExp): number => Number([...tail.toString().matchAll(field)].at(-1)?.[1] ?? 0);
  const reader = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      tail = Buffer.concat([tail, piece.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      next.enqueue(piece);
    },
    flush: () =>
      onUsage({
        promptTokens: last(/"(?:prompt|input)_tokens": ?(\d{1,12})/g),
        completionTokens: last(/"(?:completion|output)_tokens": ?(\d{1,12})/g),
      }),
  });
  return new Response(reply.body.pipeThrough(reader), reply);
}
