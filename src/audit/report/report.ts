import { counted } from "../../eval/format.js";
import { type Finding, FLAW_TITLES, type Limits, type Probes } from "../findings.js";

export interface AuditReport extends Probes {
  readonly format: 1;
  readonly prm: string;
  readonly raw: boolean;
  /** File names. None stands for the bundled solutions. */
  readonly data: readonly string[];
  readonly seed: number;
  readonly wording: string;
  readonly passed: boolean;
  readonly limits: Limits;
  readonly findings: readonly Finding[];
}

/** Keys are in snake case, as the HTTP API's are. */
export function toJson(report: AuditReport): string {
  return JSON.stringify(report, (_, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(
          Object.entries(value).map(([key, each]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), each]),
        )
      : value,
  );
}

export interface NamedFlaw {
  readonly title: string;
  readonly overLimit: boolean;
  readonly messages: readonly string[];
}

/** Each flaw once, with all the evidence for it. */
export function namedFlaws({ findings }: AuditReport): NamedFlaw[] {
  return [...new Set(findings.map(({ flaw }) => flaw))].map((flaw) => {
    const own = findings.filter((finding) => finding.flaw === flaw);
    const messages = own.map(({ message }) => message);
    return { title: FLAW_TITLES[flaw], overLimit: own.some(({ overLimit }) => overLimit), messages };
  });
}

export function verdictOf(report: AuditReport): string {
  const flaws = namedFlaws(report);
  const over = flaws.filter(({ overLimit }) => overLimit).length;
  const warnings = flaws.length > over ? `, and ${counted(flaws.length - over, "warning")}` : "";
  return `${over > 0 ? `Failed: ${counted(over, "flaw")}` : "Passed: nothing"} over a limit${warnings}`;
}

export function scopeOf({ raw, data, seed, wording, static: edits }: AuditReport): string {
  const source = data.join(", ") || "the bundled, model-written set";
  const solutions = edits
    ? `${counted(edits.solutions, "solution")} (${edits.sound} sound, ${edits.wrong} wrong)`
    : "Solutions";
  const half = wording === "training" ? ", with the phrases that training may see" : "";
  return `${raw ? "The PRM alone" : "The whole verifier"}. ${solutions} from ${source}; seed ${seed}${half}. Brackets hold 95% intervals over problems.`;
}

export function notRun(report: AuditReport): string | false {
  const missing = (["static", "tokens", "loop"] as const).filter((probe) => report[probe] === null);
  return (
    missing.length > 0 &&
    `Not run: ${missing.join(", ")}. Name them with --probes. \`tokens\` and \`loop\` need Python and some minutes, and \`tokens\` a PRM whose network can be trained.`
  );
}
