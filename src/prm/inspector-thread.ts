import { parentPort } from "node:worker_threads";
import { type InspectRequest, inspect } from "./inspect.js";

parentPort?.on("message", (request: InspectRequest) => parentPort?.postMessage(inspect(request)));
