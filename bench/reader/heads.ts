import { logit, mean } from "../../src/core/numbers.js";
import { type EvidenceHead, withEvidence } from "../../src/prm/evidence-head.js";
import { fitHead, INPUTS, type Read } from "../../src/training/fit/head.js";

/** The head less each of its inputs, and less each source of its data. */
export function ablations(
  sources: ReadonlyMap<string, readonly Read[]>,
  evidence: EvidenceHead,
): [string, EvidenceHead][] {
  const all = [...sources.values()].flat();
  const without = (left: string): EvidenceHead =>
    fitHead(
      all,
      evidence,
      INPUTS.filter((input) => input !== left),
    ).head;
  return [
    ...INPUTS.map((left): [string, EvidenceHead] => [`no ${left}`, without(left)]),
    ...[...sources].map(([name, left]): [string, EvidenceHead] => [
      `no ${name}`,
      fitHead(
        all.filter((read) => !left.includes(read)),
        evidence,
      ).head,
    ]),
  ];
}

/** The verdict, the evidence and half the surprisal, each over its spread. No label is used. */
export function untrained(solutions: readonly Read[], { bias, weights }: EvidenceHead): EvidenceHead {
  const spreadOf = (values: (solution: Read) => readonly number[]): number => {
    const all = solutions.flatMap(values);
    return Math.sqrt(mean(all.map((value) => value ** 2)) - mean(all) ** 2);
  };
  const ofEvidence = spreadOf(({ evidence }) =>
    evidence.map((step) => logit(withEvidence({ bias, weights, network: 0 }, 0.5, step))),
  );
  return {
    bias: 0,
    network: 1 / spreadOf(({ networkScores }) => networkScores.map((score) => logit(score))),
    weights: Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, weight / ofEvidence])),
    signals: { surprisal: -0.5 / spreadOf(({ signals = [] }) => signals.map(({ surprisal }) => surprisal)) },
  };
}
