import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../labelled.js";
import type { Draft, Source } from "./draft.js";

/** PRM800K ends its last step with this. */
const ANSWER_HEADING = /\s*# Answer\s+/;

interface Node {
  readonly line: string;
  readonly answer: string | null;
  readonly children: Map<string, Node>;
  wrong: boolean;
}

/** The labelled steps of each problem, as a tree from which whole solutions are drawn. */
export function ratedSources(solutions: readonly LabelledSolution[]): Source[] {
  const roots = new Map<string, Node>();
  for (const { problem, steps, labels } of solutions) {
    let node = roots.get(problem) ?? newNode("");
    roots.set(problem, node);
    for (const [index, step] of steps.entries()) {
      const child = node.children.get(step) ?? newNode(step);
      node.children.set(step, child);
      node = child;
      node.wrong ||= labels[index] === false;
      if (node.wrong) break;
    }
  }
  const originals = new Map(solutions.map(({ problem, originalProblem }) => [problem, originalProblem]));
  return [...roots].map(([problem, root]) => ({
    ...sourceOf(problem, root),
    originalProblem: originals.get(problem),
  }));
}

function newNode(step: string): Node {
  const [line = "", answer = null] = step.split(ANSWER_HEADING);
  return { line, answer, children: new Map(), wrong: false };
}

function sourceOf(problem: string, root: Node): Source {
  const draft = (nodes: readonly Node[], wrongAt: number | null): Draft => {
    const lines = nodes.map(({ line }) => line.replace(/\\boxed\b/g, ""));
    return { problem, lines, wrongAt, answer: nodes.at(-1)?.answer ?? null };
  };
  return {
    kind: "rated",
    problem,
    sound: (random) => draft(soundPath(root, random), null),
    flawed(random) {
      const path = soundPath(root, random);
      // Drawing a place and then one of its candidates makes an error as likely there as it really was.
      const slips = [root, ...path].flatMap((node, depth) => {
        const child = node.children.size > 0 ? random.pick([...node.children.values()]) : null;
        return child?.wrong ? [{ child, depth }] : [];
      });
      const [slip] = slips;
      if (!slip) return null;
      const { child, depth } = random.chance(0.5) ? slip : random.pick(slips);
      // No wrong step was continued, so sound lines fill its paragraph. A short one would give it away.
      const rest = child.answer === null ? path.slice(depth + 1).filter(({ answer }) => answer === null) : [];
      return draft([...path.slice(0, depth), child, ...rest], depth);
    },
  };
}

/** Follows steps that were continued, so that it reaches the end of a solution where there is one. */
function soundPath(from: Node, random: Random): Node[] {
  const sound = [...from.children.values()].filter(({ wrong }) => !wrong);
  const continued = sound.filter(({ children }) => children.size > 0);
  if (sound.length === 0) return [];
  const next = random.pick(continued.length > 0 ? continued : sound);
  return [next, ...soundPath(next, random)];
}
