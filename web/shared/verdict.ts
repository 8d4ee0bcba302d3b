import type { Verification } from "../../src/core/verify-schema.js";
import { type Child, h } from "./dom.js";

/** A search's result does not say whether its winner is off topic. */
type Judged = Pick<Verification, "verdict" | "answer" | "abstained" | "first_error" | "first_refuted"> &
  Partial<Pick<Verification, "off_topic">>;

interface Wording {
  readonly tone: string;
  /** What kind of statement it is. Only a refutation is a proof. */
  readonly standing: string;
  readonly title: string;
  readonly detail: string;
}

export function wordingOf(judged: Judged): Wording {
  const { verdict, first_error, first_refuted, off_topic } = judged;
  const doubted = (first_error ?? 0) + 1;
  const refuted = (first_refuted ?? 0) + 1;
  const earlier = first_error !== null && doubted < refuted ? ` The model also doubts step ${doubted}.` : "";
  const astray = off_topic ? " The work may also answer another question." : "";
  const wordings: Record<Verification["verdict"], Wording> = {
    refuted: {
      tone: "bad",
      standing: "Proved",
      title: `Step ${refuted} is wrong`,
      detail: `An exact check refutes it.${earlier}${astray}`,
    },
    suspect: {
      tone: "doubt",
      standing: "The model’s guess",
      title: `Step ${doubted} may be wrong`,
      detail: `It scores under the threshold, but no check refutes the solution.${astray}`,
    },
    incomplete: {
      tone: "doubt",
      standing: "Incomplete",
      title: lackOf(judged),
      detail: "No error was found in the steps, which is no proof.",
    },
    no_error_found: {
      tone: "good",
      standing: "Not a proof",
      title: "No error found",
      detail: judged.abstained
        ? "The model abstains, as it was not measured on such a problem. No check refutes the work, which can still be wrong."
        : "No check refutes a step, and the model doubts none. It can still be wrong.",
    },
  };
  return wordings[verdict];
}

function lackOf({ answer, off_topic }: Judged): string {
  if (off_topic) return "This may answer another question";
  if (answer === null) return "No final answer";
  return off_topic === false
    ? "This only repeats a number of the problem"
    : "This may not answer the question";
}

export function verdictCard(judged: Judged, ...more: Child[]): HTMLElement {
  const { tone, standing, title, detail } = wordingOf(judged);
  const heading = h("h2", {}, title, " ", h("span", { class: "standing" }, standing));
  return h("div", { class: `verdict ${tone}` }, heading, h("p", {}, detail), more);
}
