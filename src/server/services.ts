import type { Solver } from "../core/solver.js";
import type { PrmRegistry } from "../prm/registry.js";
import type { Feedback } from "../training/feedback.js";
import type { Catalogue } from "../training/runs/catalogue.js";
import type { RunSupervisor } from "../training/runs/supervisor.js";
import type { Traffic } from "../training/traffic.js";

/** What the routes work with. */
export interface Services {
  readonly prms: PrmRegistry;
  readonly solver: Solver;
  readonly feedback: Feedback;
  /** Only where the operator has opted in. */
  readonly traffic?: Traffic;
  readonly runs: RunSupervisor;
  readonly catalogue: Catalogue;
}
