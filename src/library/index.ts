// `stepwise-prm`.

export * from "../client/index.js";
export { type ErrorCode, StepwiseError } from "../core/errors.js";
export type { RemotePrmOptions } from "../prm/scorers/remote/open.js";
export type { SolverOptions } from "../solver/solver-of.js";
export { Stepwise, type StepwiseOptions } from "./stepwise.js";
