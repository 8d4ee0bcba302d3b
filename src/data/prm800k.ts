import { z } from "zod";
import { Text } from "../core/verify-schema.js";

interface Branch {
  readonly problem: string;
  readonly steps: readonly string[];
  readonly labels: readonly (boolean | null)[];
}

const Rating = z.literal([-1, 0, 1]);

/** A neutral step makes no progress, but it is not wrong. */
function isCorrect(rating: z.infer<typeof Rating>): boolean {
  return rating >= 0;
}

/** The prefix is unlabelled, so that it counts once however many steps branch from it. */
function branch(problem: string, prefix: readonly string[], step: string, correct: boolean): Branch {
  return { problem, steps: [...prefix, step], labels: [...prefix.map(() => null), correct] };
}

/** One prefix with its rated next steps. */
export const RatedCandidatesRow = z
  .object({
    problem: Text,
    prefix: z.array(z.string()),
    candidates: z.array(z.object({ step: z.string(), rating: Rating })),
  })
  .transform(({ problem, prefix, candidates }) =>
    candidates.map(({ step, rating }) => branch(problem, prefix, step, isCorrect(rating))),
  );

const Turn = z
  .object({
    completions: z.array(z.object({ text: z.string(), rating: Rating.nullish() })).nullish(),
    human_completion: z
      .union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)])
      .nullish(),
    chosen_completion: z.int().min(0).nullish(),
  })
  .refine(({ chosen_completion: chosen, completions }) => (chosen ?? -1) < (completions?.length ?? 0), {
    path: ["chosen_completion"],
    message: "must be the index of one of `completions`",
  });

/** PRM800K's own row gives the path that the labeller took, and a branch for each other rated step. */
export const Prm800kRow = z
  .object({ question: z.object({ problem: Text }), label: z.object({ steps: z.array(Turn) }) })
  .transform(({ question: { problem }, label }): Branch[] => {
    const steps: string[] = [];
    const labels: (boolean | null)[] = [];
    const branches: Branch[] = [];
    for (const { completions, human_completion, chosen_completion } of label.steps) {
      const chosen = completions?.[chosen_completion ?? -1];
      for (const other of completions ?? []) {
        if (other !== chosen && typeof other.rating === "number")
          branches.push(branch(problem, steps, other.text, isCorrect(other.rating)));
      }
      const text = chosen?.text ?? human_completion;
      if (typeof text !== "string") break;
      // What the labeller wrote is taken as right.
      const rating = chosen ? chosen.rating : 1;
      steps.push(text);
      labels.push(typeof rating === "number" ? isCorrect(rating) : null);
    }
    return steps.length > 0 ? [{ problem, steps, labels }, ...branches] : branches;
  });
