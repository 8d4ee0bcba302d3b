import { Worker } from "node:worker_threads";
import { messageOf, StepwiseError } from "../../../core/errors.js";
import { asCaller } from "../../../core/turns.js";
import { GpuFailure } from "../../../runtime/graph.js";
import type { Call, Command, Message, Result } from "./protocol.js";
import { Runtime } from "./runtime.js";

// The entry point of the inference process.

const running = new Map<number, AbortController>();
let runtime: Runtime;

async function perform(call: Call, signal: AbortSignal): Promise<Result<Call>> {
  if ("score" in call) return runtime.score(call.score, signal);
  runtime = await Runtime.load(call.load, () => send("progress"));
  return runtime.loaded;
}

async function answer(id: number, call: Call): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  await perform(call, controller.signal).then(
    (result) => send({ id, result }),
    (error) => send({ id, error: describe(error) }, error instanceof GpuFailure ? leave : undefined),
  );
  running.delete(id);
}

/** The parent starts another process, with a new hold on the GPU. An orderly exit could wait on the one that failed. */
function leave(): void {
  process.kill(process.pid, "SIGKILL");
}

function send(message: Message, onSent = (): void => {}): void {
  // If the parent has gone, `disconnect` is about to end this process.
  process.send?.(message, onSent);
}

function describe(error: unknown): Pick<StepwiseError, "code" | "message"> {
  if (error instanceof StepwiseError) return { code: error.code, message: error.message };
  return {
    code: "prm_unavailable",
    message: `The PRM failed (${messageOf(error)}). Check its model folder.`,
  };
}

process.on("message", (commands: Command[]) => {
  for (const command of commands) {
    if ("cancel" in command) running.get(command.id)?.abort();
    else void asCaller(() => answer(command.id, command), command.caller);
  }
});
new Worker(new URL("pulse-thread.js", import.meta.url)).unref();
process.on("disconnect", () => process.exit());
// A signal to the whole process group must not stop scoring while the server finishes its requests.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
