import { basename, join } from "node:path";
import { defaultCacheDir } from "../../../core/cache-dir.js";
import { StepwiseError } from "../../../core/errors.js";
import { SolveRequest } from "../../../core/solve-schema.js";
import { rootPath, type Solver } from "../../../core/solver.js";
import { validate } from "../../../core/validate.js";
import { calibrationCharts } from "../../../eval/calibrate/charts.js";
import { Recording } from "../../../eval/calibrate/recording.js";
import { calibrate, isTimed, LEAST_PROBLEMS } from "../../../eval/calibrate/report.js";
import { readSampled, type Sampled, toPoolRow } from "../../../eval/calibrate/samples.js";
import { scoreOnce } from "../../../eval/calibrate/scores.js";
import { counted } from "../../../eval/format.js";
import { drawChart } from "../../../eval/line-chart.js";
import { sample } from "../../../eval/sample.js";
import { EmbeddedSolver } from "../../../solver/embedded/embedded-solver.js";
import { SEQUENCES } from "../../../solver/embedded/load.js";
import { command } from "../../command.js";
import { solverOptionsOf, withModels } from "../../open-models.js";
import { notify, print, progressOf, throttledNotify } from "../../terminal.js";
import { type CalibrateSettings, flags, LARGEST_POOL_K, RECORDED_K } from "./flags.js";
import { configOf, outputsAt } from "./outputs.js";
import { renderCalibration } from "./view.js";

/** As --solver-concurrency has it. More would count the wait for a place as a sample's own time. */
const SERVER_CALLS = 16;

export const calibrateCommand = command({
  usage: "calibrate <file>",
  description: "Fit the search's settings to a solver, from problems with answers or from a recorded pool",
  flags,
  async run(settings, [file = ""], signal) {
    const { seed, shuffles, answerPattern: answer_pattern, cacheDir = defaultCacheDir() } = settings;
    const { results = join(cacheDir, "calibrate", `${basename(file)}.results.jsonl`) } = settings;
    const given = sample(await readSampled(file, notify), settings.limit, seed);
    const records = given.every(({ samples }) => samples.length === 0);
    const outputs = await outputsAt(settings, records);
    validate(SolveRequest.pick({ answer_pattern: true }), { answer_pattern }, { subject: "The search" });
    if (settings.goalSeconds !== undefined && !isTimed(given))
      throw refusal(
        `--goal-seconds needs each sample's \`seconds\`, which ${file} lacks. Use --goal-tokens.`,
      );
    if (given.length < LEAST_PROBLEMS)
      notify(
        `It takes ${LEAST_PROBLEMS} problems to fit anything, so these ${given.length} are only measured.`,
      );

    await withModels(settings, async ({ solver, verifier }) => {
      const pool = records ? await record(given, solver, { ...settings, results }, signal) : given;
      const k = effortOf(pool, settings.k);
      noteLimits(pool, k);
      const scoring = { results, onProgress: progressOf("samples scored") };
      const scores = await scoreOnce(pool, verifier, { answer_pattern }, scoring, signal);
      const accuracy = settings.goalAccuracy && settings.goalAccuracy / 100;
      const goal = { accuracy, tokens: settings.goalTokens, seconds: settings.goalSeconds };
      const progress = throttledNotify(10);
      let runs = 0;
      const onRun = (): void => progress(`Replaying searches: ${counted(++runs, "setting")} so far.`);
      const options = { k, goal, scores, shuffles, seed, answerPattern: answer_pattern, onRun };
      const report = {
        solver: records ? solver.name : null,
        prm: verifier.id,
        ...(await calibrate(pool, options, signal)),
      };

      print(settings.json ? JSON.stringify(report) : renderCalibration(report));
      const charts = calibrationCharts(report);
      await outputs.write({
        config: configOf(report, settings),
        tokens: drawChart(charts.tokens),
        waiting: drawChart(charts.waiting),
        pool: records ? pool.map((row) => `${JSON.stringify(toPoolRow(row))}\n`).join("") : "",
      });
      if (report.verdict === "unreachable" || report.verdict === "missed") process.exitCode = 1;
    });
  },
});

async function record(
  problems: readonly Sampled[],
  solver: Solver,
  settings: CalibrateSettings & { results: string },
  signal: AbortSignal,
): Promise<Sampled[]> {
  const { k = RECORDED_K, seed, temperature, maxSampleTokens: maxTokens, results } = settings;
  const { url, model, concurrency = SERVER_CALLS } = solverOptionsOf(settings);
  const isEmbedded = solver instanceof EmbeddedSolver;
  // Samples are saved under the model's name, which is known once it answers. Nor must its loading count as their time.
  if (isEmbedded)
    await solver.extend(rootPath("1"), { n: 1, until: "end", maxTokens: 1, onUsage: () => {} }, signal)[0];
  await solver.findName?.(signal);
  const sampling = { solver: [solver.name, url, model], seed, thinks: true, temperature, maxTokens };
  const recording = await Recording.open(results, sampling);
  const pool = (): Sampled[] =>
    problems.map((each) => ({ ...each, samples: recording.samplesOf(each.problem, k) }));

  const found = pool().flatMap(({ samples }) => samples).length;
  notify(
    `Recording ${k * problems.length} samples of ${solver.name} in ${results}, which holds ${found} of them.`,
  );
  const options = {
    concurrency: isEmbedded ? SEQUENCES : concurrency,
    notify,
    onProgress: progressOf("samples"),
  };
  await recording.record(
    solver,
    problems.map(({ problem }) => problem),
    k,
    options,
    signal,
  );
  return pool().filter(({ samples }) => samples.length > 0);
}

/** No more than the median problem has. */
function effortOf(pool: readonly Sampled[], wanted = LARGEST_POOL_K): number {
  const sizes = pool.map(({ samples }) => samples.length).sort((a, b) => a - b);
  const k = Math.min(wanted, sizes[sizes.length >> 1] ?? 0);
  if (k >= 2) return k;
  throw refusal("Most problems have one sample at most, so there is nothing to choose from. Record more.");
}

/** What a reader of the figures should know of the pool. */
function noteLimits(pool: readonly Sampled[], k: number): void {
  const short = pool.filter(({ samples }) => samples.length < k).length;
  const samples = pool.flatMap((each) => each.samples);
  const cut = samples.filter((each) => each.cut).length;
  if (short > 0)
    notify(`Under ${k} samples are in hand for ${counted(short, "problem")}. Their searches stop there.`);
  if (cut > samples.length / 10)
    notify(
      `${cut} of ${samples.length} samples were cut off. Raise --max-sample-tokens, or the solver's context.`,
    );
  if (samples.some(({ tokens }) => tokens === undefined))
    notify("Where a sample has no `tokens`, they are estimated from its length.");
  if (pool.every(({ samples }) => samples.every(({ text }) => text === samples[0]?.text)))
    notify("Every problem's samples are all the same, so no search can help. Raise --temperature.");
}

function refusal(message: string): StepwiseError {
  return new StepwiseError("invalid_config", message);
}
