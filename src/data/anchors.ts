import { packagePath } from "../core/package-path.js";
import type { LabelledSolution } from "./labelled.js";
import { readLabelledSolutions } from "./labelled.js";
/** Solutions in many subjects and styles. They, and their labels, are model-written. */
export function readAnchors(): Promise<LabelledSolution[]> {
  return readLabelledSolutions(packagePath("models/anchors.jsonl"));
}
