import type { Route } from "./route.js";
import { solveRoute } from "./routes/solve.js";
import { healthRoute, openApiRoute, readyRoute } from "./routes/status.js";
import { verifyBatchRoute, verifyRoute } from "./routes/verify.js";

export const routes: readonly Route[] = [
  verifyRoute,
  verifyBatchRoute,
  solveRoute,
  healthRoute,
  readyRoute,
  openApiRoute,
];
