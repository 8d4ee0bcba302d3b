import type { Chat } from "../core/chat.js";
import { askJudge } from "../prm/scorers/judge/ask.js";
import { seedAt } from "../search/seed.js";
import { firstErrorQuestion } from "./judge-verdict.js";
import { Dropped, type Meter, rowToFirstError, type StepwiseRow } from "./outcome.js";
import { type Solution, wantedSteps } from "./solutions.js";

export interface JudgeOptions {
  readonly judge: Chat;
  readonly maxTokens: number;
  readonly seed: number;
}

export async function labelByJudge(
  solution: Solution,
  { judge, maxTokens, seed }: JudgeOptions,
  { spend, signal }: Meter,
): Promise<StepwiseRow> {
  const shown = { problem: solution.problem, steps: wantedSteps(solution) };
  const { verdict } = await askJudge(
    judge,
    firstErrorQuestion(shown),
    {
      maxTokens,
      temperature: 0,
      seed: seedAt(seed, JSON.stringify(shown)),
      onUsage: (usage) => spend("judge", usage),
    },
    signal,
  );
  if (!verdict) throw new Dropped("no_verdict");
  return rowToFirstError("judge", shown, verdict.firstError);
}
