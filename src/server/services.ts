import type { SearchChoice } from "../core/openai-schema.js";
import type { SearchDefaults } from "../core/solve-schema.js";
import type { Feedback } from "../data/feedback.js";
import type { Traffic } from "../data/traffic.js";
import type { PrmRegistry } from "../prm/registry.js";
import type { Solvers } from "../solver/pick-solver.js";
import type { Catalogue } from "../training/runs/catalogue.js";
import type { RunSupervisor } from "../training/runs/supervisor.js";
import type { JobQueue } from "./jobs/queue.js";
import type { ResponseStore } from "./openai/responses/store.js";

/** What the routes work with. */
export interface Services {
  readonly prms: PrmRegistry;
  readonly solvers: Solvers;
  /** What /v1 does with a request that names no strategy. */
  readonly defaultSearch?: SearchChoice;
  /** For what a search's request leaves out. */
  readonly searchDefaults?: SearchDefaults;
  /** The routes below /v1 that the operator has opened, such as `files`. */
  readonly relayRoutes?: readonly string[];
  readonly responses: ResponseStore;
  readonly feedback: Feedback;
  /** Only where the operator has opted in. */
  readonly traffic?: Traffic;
  /** Only with --redis-url. */
  readonly jobs?: JobQueue;
  readonly runs: RunSupervisor;
  readonly catalogue: Catalogue;
}
