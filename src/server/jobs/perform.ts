import { type ErrorCode, StepwiseError } from "../../core/errors.js";
import { limits as defaults, LimitError } from "../../core/limits.js";
import type { PrmRegistry, VerifierFor } from "../../prm/registry.js";
import { verifyBatch } from "../../prm/verify-batch.js";
import { solve } from "../../search/solve.js";
import { pickSolver, type Solvers } from "../../solver/pick-solver.js";
import { errorBody } from "../errors.js";
import { limitedSearch, limitedVerifier } from "../limits/limited.js";
import { meteredSolvers, meteredVerifier } from "../metrics/metered.js";
import type { Metrics } from "../metrics/metrics.js";
import type { Job } from "./job.js";
import type { Payload } from "./stored.js";

const PASSING: readonly ErrorCode[] = ["solver_unavailable", "prm_unavailable", "overloaded", "internal"];

/** Whether the same request could fare better later. */
export function mayPass({ code }: StepwiseError): boolean {
  return PASSING.includes(code);
}

/** `isLast` says that no attempt will follow this one. */
export type Perform = (work: Payload, isLast: boolean, signal: AbortSignal) => Promise<Job["result"]>;

/** Does a job's work as its route would, within the limits of the server that accepted it. */
export function performer(prms: PrmRegistry, configured: Solvers, metrics: Metrics): Perform {
  const solvers = meteredSolvers(configured, metrics);
  return (work, isLast, signal) =>
    prms.withVerifiers(async (lend) => {
      const limits = { ...defaults, ...work.limits };
      const verifierFor: VerifierFor = async (name) =>
        meteredVerifier(limitedVerifier(await lend(name), limits), metrics);

      if (work.type === "solve") {
        const { request } = work;
        const verifier = await verifierFor(request.prm);
        const solver = await pickSolver(solvers, request.candidates ? undefined : request.solver, signal);
        return solve(limitedSearch(request, limits), { verifier, solver }, signal);
      }
      return within(limits.seconds, signal, async (timed) => {
        if (work.type === "verify") return (await verifierFor(work.request.prm)).verify(work.request, timed);
        const { items } = work.request;
        const outcomes = await Promise.all(verifyBatch(items, verifierFor, timed, limits));
        timed.throwIfAborted();
        const passing = outcomes.find((each) => each instanceof StepwiseError && mayPass(each));
        if (passing && !isLast) throw passing;
        return {
          results: outcomes.map((each, index) =>
            each instanceof StepwiseError ? errorBody(each, items[index]) : each,
          ),
        };
      });
    });
}

async function within<T>(
  seconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  const message = `The job took over ${seconds} seconds. Send less in each.`;
  const timer = setTimeout(() => late.abort(new LimitError("seconds", message)), 1000 * seconds);
  try {
    return await work(AbortSignal.any([signal, late.signal]));
  } catch (error) {
    throw late.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}
