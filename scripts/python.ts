// Runs a module of the trainer's locked environment: `tsx scripts/python.ts pytest trainer`.
import { spawnSync } from "node:child_process";
import { ensurePython } from "../src/python/environment.js";

const python = await ensurePython({ dev: true, notify: console.error });
const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1" };
process.exitCode = spawnSync(python, ["-m", ...process.argv.slice(2)], { stdio: "inherit", env }).status ?? 1;
