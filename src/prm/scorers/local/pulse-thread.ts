import { writeSync } from "node:fs";
import { PULSE_MS } from "./protocol.js";

// A thread of the inference process, which goes on however long the graph blocks the main one. Its pulse tells the
// parent that the process runs, and a write that fails tells it that the parent has gone.

setInterval(() => {
  try {
    writeSync(1, ".");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") process.kill(process.pid, "SIGKILL");
  }
}, PULSE_MS);
