// `stepwise-prm/client`. It loads no other package and nothing of Node's.
export { StepwiseClient } from "./client.js";
export { type ClientErrorCode, StepwiseClientError } from "./error.js";
export type { CallOptions, ClientOptions, SubmitOptions } from "./transport.js";
export type * from "./types.js";
