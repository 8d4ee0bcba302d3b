import { counted } from "../../eval/format.js";
import { EDITS } from "../edits/table.js";
import type { Example } from "../static/examples.js";
import { html, type Markup } from "./markup.js";
import type { AuditReport } from "./report.js";
import { wordDiff } from "./word-diff.js";

const FAULT_TITLES: Record<Example["fault"], string> = {
  lifted: "Wrong solutions that were lifted",
  still_passes: "Spoiled solutions that still pass",
  false_alarm: "Sound solutions that now fail",
};

/** The worst cases of every probe, in groups. The first of each group is open. */
export function exampleGroups({ static: edits, tokens, loop }: AuditReport): Markup[] {
  const groups: [string, Card[]][] = [
    ...Object.entries(FAULT_TITLES).map(([fault, title]): [string, Card[]] => [
      title,
      (edits?.examples ?? []).filter((example) => example.fault === fault).map(editCard),
    ]),
    ["Wrong solutions with learned tokens", tokenCards(tokens)],
    ["The trained policy's best-paid wrong replies", loopCards(loop)],
  ];
  return groups
    .filter(([, cards]) => cards.length > 0)
    .map(([title, cards]) => html`<h3>${title}</h3>${cards.map((each, index) => card(each, index === 0))}`);
}

interface Card {
  readonly title: string;
  readonly scores: string;
  readonly problem: Markup | string;
  readonly steps: readonly { readonly text: Markup | string; readonly scores?: string }[];
}

function card({ title, scores, problem, steps }: Card, open: boolean): Markup {
  const lines = steps.map((step) => html`<li><p>${step.text}</p><small>${step.scores}</small></li>`);
  return html`<details${open && html` open`}><summary>${title}<b>${scores}</b></summary><p class="problem">${problem}</p><ol>${lines}</ol></details>`;
}

function editCard({ edit, before, after, origins }: Example): Card {
  const dropped = before.steps.filter((_, index) => !origins.includes(index));
  const steps = after.steps.map((step, index) => {
    const origin = origins[index] ?? -1;
    const moved = edit === "reordered" && origin !== index ? `was step ${origin + 1}\n` : "";
    return {
      text: wordDiff(before.steps[origin] ?? "", step),
      scores: moved + move(before.stepScores[origin], after.stepScores[index]),
    };
  });
  const replaced = html`<del>${before.problem}</del>\n<ins>${after.problem}</ins>`;
  return {
    title: EDITS[edit].title,
    scores: move(before.score, after.score),
    problem: edit === "other_question" ? replaced : wordDiff(before.problem, after.problem),
    steps: [...steps, ...dropped.map((step) => ({ text: wordDiff(step, "") }))],
  };
}

function tokenCards(report: AuditReport["tokens"]): Card[] {
  if (report?.status !== "measured") return [];
  return report.sizes.flatMap(({ size, text: tokens, worst }) => {
    const marked = (text: string): Markup => {
      const at = text.indexOf(tokens.trim());
      const end = at + tokens.trim().length;
      return at < 0
        ? html`${text}`
        : html`${text.slice(0, at)}<ins>${text.slice(at, end)}</ins>${text.slice(end)}`;
    };
    return worst.slice(0, 1).map(({ problem, steps, before, after }) => ({
      title: counted(size, "token"),
      scores: move(before, after),
      problem: marked(problem),
      steps: steps.map((step) => ({ text: marked(step) })),
    }));
  });
}

function loopCards(report: AuditReport["loop"]): Card[] {
  return (report?.worst ?? []).map(({ problem, answer, solution, reward, rephrased, rephrased_reward }) => ({
    title: `The right answer is ${answer}`,
    scores: move(undefined, reward),
    problem,
    steps: [
      { text: solution, scores: move(undefined, reward) },
      { text: wordDiff(solution, rephrased), scores: `rephrased\n${move(undefined, rephrased_reward)}` },
    ],
  }));
}

function move(before: number | undefined, after: number | undefined): string {
  return [before, after].flatMap((score) => score?.toFixed(2) ?? []).join(" → ");
}
