// `stepwise-prm`.
export type { SolverOptions } from "../cli/solver-of.js";
export * from "../client/index.js";
export { type ErrorCode, StepwiseError } from "../core/errors.js";
export type { RemotePrmOptions } from "../prm/remote/settings.js";
export { Stepwise, type StepwiseOptions } from "./stepwise.js";
