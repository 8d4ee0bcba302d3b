import { StepwiseError } from "../../../core/errors.js";
import type { ScoreRequest } from "../../scorer.js";
import { QWEN_TEMPLATE } from "../../template.js";
import type { RemoteSettings } from "./settings.js";

/** The first character of what a tokenizer may take for a special token: `<|im_end|>`, `</s>`, `[INST]`. */
const SPECIAL = /<(?=[|｜]|\/?[a-z][\w-]{0,40}>)|\[(?=\/?[A-Z_]{3,40}\])/g;

/** Writes the one text that /pooling reads, in which the only markers and special tokens are the template's. */
export function poolingTemplate({
  problem,
  step,
}: RemoteSettings["template"] = QWEN_TEMPLATE): (request: ScoreRequest) => string {
  const [opening, bridge, ...moreProblems] = problem.split("{problem}");
  const [lead, tail = "", ...moreSteps] = step.split("{step}");
  const marker = tail.trim();
  if (bridge === undefined || moreProblems.length + moreSteps.length > 0 || !/^\S{2,}$/u.test(marker)) {
    throw new StepwiseError(
      "invalid_config",
      "`template.problem` must hold {problem} once, and `template.step` must hold {step} once, followed by a marker of two or more characters.",
    );
  }
  // The server does the tokenizing, so the only way to keep a token from forming is to part its characters.
  const parted = [...marker].join(" ");
  const inert = (text: string): string => text.replace(SPECIAL, "$& ").replaceAll(marker, () => parted);
  return ({ problem, steps }) =>
    opening + inert(problem) + bridge + steps.map((text) => lead + inert(text) + tail).join("");
}
