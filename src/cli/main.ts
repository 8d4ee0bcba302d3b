#!/usr/bin/env node
import { StepwiseError } from "../core/errors.js";
import { auditCommand } from "./commands/audit/command.js";
import { calibrateCommand } from "./commands/calibrate/command.js";
import { evalCommands } from "./commands/eval/group.js";
import { importCommand } from "./commands/import.js";
import { labelCommands } from "./commands/label/commands.js";
import { serveCommand } from "./commands/serve.js";
import { solveCommand } from "./commands/solve.js";
import { trainCommand } from "./commands/train.js";
import { verifyCommand } from "./commands/verify.js";
import { workerCommand } from "./commands/worker.js";
import { buildProgram } from "./program.js";
import { notify, stop } from "./terminal.js";

const INTERRUPTED = 130;

// `npm start` passes on a signal that the terminal has sent us too, so a second one must change nothing.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
// A reader such as `head` may close the pipe once it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await buildProgram(
    [
      serveCommand,
      workerCommand,
      verifyCommand,
      solveCommand,
      evalCommands,
      calibrateCommand,
      auditCommand,
      labelCommands,
      trainCommand,
      importCommand,
    ],
    stop.signal,
  ).parseAsync();
} catch (error) {
  if (stop.signal.aborted) process.exit(INTERRUPTED);
  if (!(error instanceof StepwiseError)) throw error;
  notify(`error: ${error.message}`);
  process.exitCode = 1;
}
