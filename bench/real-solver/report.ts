import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { paragraphs, table } from "../../src/cli/table.js";
import { countsOf, mean } from "../../src/core/numbers.js";
import { bootstrap, type Estimator } from "../../src/eval/bootstrap.js";
import { tokensOf } from "../../src/eval/calibrate/samples.js";
import { columnOf, meanOf, type Outcome } from "../../src/eval/calibrate/trials.js";
import { counted, decimal, gain, interval } from "../../src/eval/format.js";
import { drawChart, logTicks } from "../../src/eval/line-chart.js";
import { average, difference, ratio, type Statistic } from "../../src/eval/statistic.js";
import { readAnswer } from "../../src/search/reading.js";
import { closing } from "../closing.js";
import { type Arm, outcomeOf, PLAIN_AUTO, replayedArms, savedArms, VOTE } from "./arms.js";
import { gainAtEqualTokens, type Point } from "./equal-tokens.js";
import { paceOf } from "./pace.js";
import { nameOf, openResults, openSavedPrm, readPool, type Setup } from "./setup.js";

const LEGEND = `Accuracy is in percent, and brackets hold 95% intervals. Output counts cancelled tokens. Seconds are this machine's,
for the solver with every slot busy and for the PRM, less prompts and exact checks. The wait is in samples, where none slows another and the PRM takes no time.
Gains are paired, in points, over a baseline that spends as much. A dash: it never spent that much.`;

export async function report(setup: Setup): Promise<void> {
  const pool = await readPool(setup);
  const [paces, results] = [await openResults(setup, "pace"), await openResults(setup, "attempts")];
  const solverPace = paceOf(paces, nameOf(setup.model));
  console.log(`${nameOf(setup.model)}, ${setup.k} samples of ${pool.length} problems.\n${LEGEND}\n`);

  let reference: Arm | undefined;
  let votes: Arm[] = [];
  let autos: Arm[] = [];
  for (const name of setup.prms) {
    await closing(async (hold) => {
      const prm = hold(await openSavedPrm(name, setup));
      const pace = paceOf(paces, prm.id);
      const replayed = await replayedArms(pool, { prm, pace, reference }, setup);
      const { peers, live } = savedArms(pool, { prm, pace, results }, setup);
      reference ??= replayed.findLast((arm) => arm.name === PLAIN_AUTO) as Arm;
      votes = replayed.filter((arm) => arm.name === VOTE);
      const whole = [...replayed, ...peers.filter(({ outcomes }) => outcomes.length === pool.length)];
      autos = replayed.filter((arm) => arm.name === "auto");
      const plot = join(setup.folder, `${nameOf(setup.model)}-${nameOf(name)}.svg`);
      await writeFile(plot, chartOf(whole));
      const text = paragraphs(
        comparison(`With ${prm.id}`, whole, solverPace),
        saving(`Against "${PLAIN_AUTO}" with ${setup.prms[0]}`, replayed, reference),
        live.length > 0 &&
          comparison("Step searches, live", [...votes, ...autos, ...peers, ...live], solverPace),
        live.length > 0 && headToHead([...autos.filter(({ k }) => k === setup["live-k"]), ...live]),
        `The plot is ${plot}.`,
      );
      console.log(`\n${text}\n`);
    });
  }

  const model = setup["own-model"];
  if (model === undefined) return;
  const slower = paceOf(paces, nameOf(model)) - solverPace;
  const outcomes = (await readPool({ ...setup, model, k: 1 })).map((each) => {
    const attempts = each.samples.map((sample) => ({
      answer: sample.cut ? null : readAnswer(sample.text).answer,
      tokens: tokensOf(sample),
      characters: 0,
    }));
    const outcome = outcomeOf(each, attempts, 0);
    // The time that its tokens take beyond the solver's.
    return { ...outcome, scoring: slower * outcome.tokens };
  });
  console.log(
    comparison(
      "The verifier's model as the solver",
      [...votes, ...autos.slice(-1), { name: nameOf(model), k: 1, outcomes }],
      solverPace,
    ),
  );
}

/** The arms on the problems that they all have, and a bootstrap over those. */
function inCommon(all: readonly Arm[]): { arms: Arm[]; count: number; estimate: Estimator } {
  const count = Math.min(...all.map(({ outcomes }) => outcomes.length));
  const arms = all.map((arm) => ({ ...arm, outcomes: arm.outcomes.slice(0, count) }));
  return { arms, count, estimate: bootstrap([...Array(count).keys()].map(String), 0) };
}

function comparison(title: string, all: readonly Arm[], solverPace: number): string {
  const { arms, count, estimate } = inCommon(all);
  const costs = {
    output: ({ tokens }: Outcome) => tokens,
    time: ({ tokens, scoring }: Outcome) => tokens * solverPace + scoring,
  };
  // One that ran at a single effort has no curve to read another's cost on.
  const rivals = [...countsOf(arms.map(({ name }) => name))].flatMap(([name, efforts]) =>
    isBaseline(name) && efforts > 1 ? name : [],
  );
  const gains = (arm: Arm, cost: (outcome: Outcome) => number): string[] => {
    const pointOf = ({ outcomes }: Arm): Point =>
      outcomes.map((each) => ({ correct: each.right, tokens: cost(each) }));
    return rivals.map((rival) => {
      // At an effort of 1, any baseline takes one sample.
      const curve = arms.filter(({ name, k }) => name === rival || (name === VOTE && k === 1));
      const statistic = rival !== arm.name && gainAtEqualTokens(pointOf(arm), curve.map(pointOf));
      return statistic ? gain(estimate(statistic)) : "-";
    });
  };
  return paragraphs(
    table([
      [`${title}, ${counted(count, "problem")}`, "right", "output", "seconds", "wait"],
      ...arms.map((arm) => [
        labelOf(arm),
        interval(estimate(average(columnOf(arm, "right")))),
        meanOf(arm, "tokens").toFixed(0),
        mean(arm.outcomes.map(costs.time)).toFixed(1),
        decimal(meanOf(arm, "wait")),
      ]),
    ]),
    ...Object.entries(costs).map(([name, cost]) =>
      table([
        [`Gain at equal ${name}, over`, ...rivals],
        ...arms.filter((arm) => arm.name !== VOTE).map((arm) => [labelOf(arm), ...gains(arm, cost)]),
      ]),
    ),
  );
}

function headToHead(all: readonly Arm[]): string {
  const { arms, estimate } = inCommon(all);
  const rivals = arms.filter(({ name }) => isBaseline(name));
  return table([
    ["Gain at the same k, over", ...rivals.map(({ name }) => name)],
    ...arms
      .filter((arm) => !rivals.includes(arm))
      .map((arm) => [labelOf(arm), ...rivals.map((rival) => gain(estimate(leadOf(arm, rival))))]),
  ]);
}

function leadOf(arm: Arm, rival: Arm): Statistic {
  return difference(average(columnOf(arm, "right")), average(columnOf(rival, "right")));
}

function saving(title: string, arms: readonly Arm[], reference: Arm): string {
  const estimate = bootstrap([...reference.outcomes.keys()].map(String), 0);
  return table([
    [title, "share of its output", "gain"],
    ...arms
      .filter(({ name, k }) => k === reference.k || name === "auto")
      .map((arm) => [
        labelOf(arm),
        interval(estimate(ratio(columnOf(arm, "tokens"), columnOf(reference, "tokens")))),
        gain(estimate(leadOf(arm, reference))),
      ]),
  ]);
}

function isBaseline(name: string): boolean {
  return name === VOTE || name.startsWith("its-hub");
}

function labelOf({ name, k }: Arm): string {
  return `${name}, k = ${k}`;
}

function chartOf(arms: readonly Arm[]): string {
  const series = [...new Set(arms.map(({ name }) => name))].map((name) => ({
    name,
    baseline: isBaseline(name),
    points: arms
      .filter((arm) => arm.name === name)
      .map((arm) => ({ x: meanOf(arm, "tokens"), value: meanOf(arm, "right") })),
  }));
  const ticks = logTicks(series.flatMap(({ points }) => points.map(({ x }) => x)));
  return drawChart({
    title: "Accuracy against the solver's output",
    x: { label: "Output tokens a problem, cancelled ones included", ticks, log: true },
    yLabel: "Right answers",
    series,
  });
}
