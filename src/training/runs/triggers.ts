import { Cron } from "croner";
import { messageOf } from "../../core/errors.js";
import { isUnfinished } from "../../core/run-schema.js";
import type { Feedback } from "../feedback.js";
import type { RunPlan } from "./states.js";
import type { RunSupervisor } from "./supervisor.js";

const COUNT_EVERY = "*/5 * * * * *";

export interface Triggers {
  /** A cron pattern, in local time. */
  readonly schedule?: string;
  /** How many corrections since the last run start another. */
  readonly afterFeedback?: number;
  readonly plan: Omit<RunPlan, "trigger">;
  readonly notify: (message: string) => void;
}

export function isSchedule(pattern: string): boolean {
  try {
    return new Cron(pattern).nextRun() !== null;
  } catch {
    return false;
  }
}

/** Starts runs unasked, though never while another is unfinished. Returns how to stop. */
export function startTriggers(
  runs: RunSupervisor,
  feedback: Feedback,
  { schedule, afterFeedback, plan, notify }: Triggers,
): () => void {
  if (schedule === undefined && afterFeedback === undefined) return () => {};
  if (plan.gate_data.length === 0) {
    notify(
      "No run will start by itself, as generated problems alone cannot show that a PRM is better. " +
        "Give --gate-data, or start each run with POST /training/runs.",
    );
    return () => {};
  }

  const start = async (trigger: "schedule" | "feedback"): Promise<void> => {
    if (!(await runs.list()).some(isUnfinished)) await runs.submit({ ...plan, trigger });
  };
  const onFeedback = async (enough: number): Promise<void> => {
    // A run that failed or was rejected counts too, or the same feedback would start runs without end.
    const last = await runs.latest();
    const since = last && (last.started_at ?? last.created_at);
    if ((await feedback.countSince(since)) >= enough) await start("feedback");
  };
  const options = {
    protect: true,
    catch: (error: unknown) => notify(`A run could not start. ${messageOf(error)}`),
  };
  const jobs = [
    schedule === undefined ? undefined : new Cron(schedule, options, () => start("schedule")),
    afterFeedback === undefined ? undefined : new Cron(COUNT_EVERY, options, () => onFeedback(afterFeedback)),
  ];
  return () => {
    for (const job of jobs) job?.stop();
  };
}
