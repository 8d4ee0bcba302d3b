/** The layout at the start of a line, which is no part of a step. */
export interface Marker {
  /** `step` is "Step 2:", `number` is "2." or "2)", and `title` is a heading with neither. */
  kind: "step" | "number" | "bullet" | "title" | "none";
  length: number;
  /** The line only names what follows it. */
  heading: boolean;
  /** The label, where it opens bold type and leaves it for the line to close: `**Step 1: ` in `**Step 1: Add**`. */
  openBold?: string;
}

const HASHES = /^#{1,6}(?:[ \t]+|$|(?=step))/i;
const BULLET = /^[-*•][ \t]+/;
// "Step 2 gives 5" is a sentence, so a label needs its punctuation or a line to itself.
const STEP =
  /^(\*\*|__)?step ?\d{1,4}(?:\.\d{1,2})?(\*\*|__)?(?: ?[:：)]|\.(?!\d)| [-–—](?= )|$)(\*\*|__)?\s*/i;
const LOOSE_STEP = /^(\*\*|__)?step ?\d{1,4}(\*\*|__)?\s+/i;
const NUMBER = /^(\*\*|__)?\d{1,3}[.)](\*\*|__)?[ \t]+/;
const SOLUTION = /^(\*\*|__)?(?:step[- ]by[- ]step )?solution(\*\*|__)?(?::|$)(\*\*|__)?\s*/i;

export function isRule(line: string): boolean {
  return line.length <= 200 && /^([-*_=])(?: ?\1){2,}$/.test(line);
}

/** Reads the marker of a trimmed line. */
export function readMarker(line: string): Marker {
  const hashes = HASHES.exec(line)?.[0] ?? "";
  const bullet = hashes ? "" : (BULLET.exec(line)?.[0] ?? "");
  const rest = line.slice(hashes.length + bullet.length);
  const step = STEP.exec(rest) ?? SOLUTION.exec(rest) ?? readLooseStep(rest, hashes !== "");
  const label = step ?? (bullet ? null : NUMBER.exec(rest));

  if (label) {
    const content = rest.slice(label[0].length);
    const openBold = label[1] && !label.slice(2).some(Boolean) ? label[0] : undefined;
    const allBold = openBold ? /^(?:[^*\n]|\*(?!\*)){1,500}\*\*$/.test(content) : isBoldTitle(content);
    const heading = hashes !== "" || content === "" || allBold;
    return { kind: step ? "step" : "number", length: line.length - content.length, heading, openBold };
  }
  if (hashes.trim() === "####") {
    // Four hashes also mark a final answer, so they stay in the step.
    const heading = /^[*_]{0,2}\p{L}{3}/u.test(rest) && !holdsAnswer(rest);
    return { kind: "title", length: 0, heading };
  }
  if (hashes) return { kind: "title", length: hashes.length, heading: !holdsAnswer(rest) };
  if (bullet) return { kind: "bullet", length: bullet.length, heading: false };
  const heading = isBoldTitle(line);
  return { kind: heading ? "title" : "none", length: 0, heading };
}

/** A label needs no punctuation where hashes or bold type set it apart. */
function readLooseStep(text: string, inHeading: boolean): RegExpExecArray | null {
  const label = LOOSE_STEP.exec(text);
  return label && (inHeading || label[2]) ? label : null;
}

/** A few bold words. A bold sentence, sum or answer is a step of its own. */
function isBoldTitle(text: string): boolean {
  return /^\*\*\p{L}[^*=\n]{1,100}(?<![.!])\*\*:?$/u.test(text) && !holdsAnswer(text);
}

function holdsAnswer(text: string): boolean {
  return /\banswer(?: is:?|:)[ *]{0,4}[^\s*:]|\\boxed/i.test(text);
}
