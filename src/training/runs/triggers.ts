import { Cron } from "croner";
import { messageOf } from "../../core/errors.js";
import type { Run } from "../../core/run-schema.js";
import type { Feedback } from "../../data/feedback.js";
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

  const onSchedule = (cron: Cron): Promise<void> =>
    runs.submitIfDue({ ...plan, trigger: "schedule" }, (all) => {
      // A replica whose clock is ahead may have started this time's run, and even ended it.
      const last = all.find(({ trigger }) => trigger === "schedule");
      const next = last && cron.nextRun(new Date(last.created_at));
      return next === undefined || (next !== null && next <= new Date());
    });
  // A run that failed or was rejected counts too, or the same feedback would start runs without end.
  const feedbackSince = (last: Run | undefined): Promise<number> =>
    feedback.countSince(last && (last.started_at ?? last.created_at));
  const onFeedback = async (enough: number): Promise<void> => {
    if ((await feedbackSince(await runs.latest())) < enough) return;
    await runs.submitIfDue(
      { ...plan, trigger: "feedback" },
      async ([last]) => (await feedbackSince(last)) >= enough,
    );
  };
  const options = {
    protect: true,
    catch: (error: unknown) => notify(`A run could not start. ${messageOf(error)}`),
  };
  const jobs = [
    schedule === undefined ? undefined : new Cron(schedule, options, onSchedule),
    afterFeedback === undefined ? undefined : new Cron(COUNT_EVERY, options, () => onFeedback(afterFeedback)),
  ];
  return () => {
    for (const job of jobs) job?.stop();
  };
}
