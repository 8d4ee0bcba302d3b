import { messageOf, StepwiseError } from "../../core/errors.js";
import { killGroup } from "./process-group.js";
import type { Job, Report } from "./protocol.js";

// The entry point of a run's process. It writes only to its staging folder, so it can be killed at any time.

function send(report: Report): void {
  // If the parent has gone, `disconnect` is about to end this process.
  process.send?.(report, () => {});
}

async function perform(job: Job): Promise<void> {
  const { refresh } = await import("../refresh.js");
  const outcome = await refresh(
    {
      ...job,
      notify: (notice) => send({ notice }),
      onPhase: (phase) => send({ phase }),
      onRound: (round) => send({ round }),
    },
    new AbortController().signal,
  );
  send({ outcome });
}

function fail(error: unknown): void {
  if (!(error instanceof StepwiseError)) console.error(error);
  send({
    error: {
      code: error instanceof StepwiseError ? error.code : "trainer_failed",
      message: messageOf(error),
    },
  });
}

process.once("message", (job: Job) => perform(job).catch(fail));
process.on("disconnect", () => killGroup(process.pid));
