import type { Finding, Setting } from "../finding.js";
import { isMeant } from "./stance.js";

/** Whether a claim that is false as we read it can mean nothing else. Every refutation passes through here. */
export function isProof(finding: Finding, passage: Omit<Setting, "budget">): boolean {
  const { isRedefined, hasOtherBase, isSpecialised } = passage.notation;
  const hasUsualNotation =
    !isRedefined && (finding.kind === "base" || (!hasOtherBase && (!isSpecialised || !!finding.isNearMiss)));
  return hasUsualNotation && isMeant(finding, passage);
}
