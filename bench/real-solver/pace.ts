// The stages run for hours, beside whatever else the machine does. So time is measured apart, in one short run.
import { nullIfUnscorable } from "../../src/core/errors.js";
import { sum } from "../../src/core/numbers.js";
import type { ResultsFile } from "../../src/data/results-file.js";
import type { Sampled } from "../../src/eval/calibrate/samples.js";
import { openPrm } from "../../src/prm/open.js";
import { promptFor } from "../../src/solver/prompt.js";
import { folderOf } from "../../src/store/by-name.js";
import { closing } from "../closing.js";
import { Tally } from "../scoring/tally.js";
import { charactersOf } from "./reading.js";
import { nameOf, openResults, readPool, type Setup, startServer } from "./setup.js";

const TIMED_TOKENS = 32;
const [TIMED_PROBLEMS, TIMED_SAMPLES] = [3, 4];

/** Seconds for a solver's token, or for a PRM's character. */
export function paceOf(results: ResultsFile, name: string): number {
  const pace = results.found.get(name);
  if (typeof pace !== "number") throw new Error(`${name} has not been timed. Run \`pace\`.`);
  return pace;
}

export async function measurePace(setup: Setup): Promise<void> {
  const [pool, results] = [await readPool(setup), await openResults(setup, "pace")];
  for (const model of [setup.model, setup["own-model"] ?? []].flat())
    results.append(nameOf(model), await secondsPerToken({ ...setup, model }, pool[0]?.problem ?? ""));
  for (const name of setup.prms) results.append(...(await secondsPerCharacter(name, pool, setup)));
  for (const name of results.found.keys())
    console.log(`${name}: ${(1 / paceOf(results, name)).toFixed(1)} a second`);
}

/** With every slot busy, and its prompt already read. */
function secondsPerToken(setup: Setup, problem: string): Promise<number> {
  return closing(async (hold) => {
    const { url } = hold(await startServer(setup));
    const messages = [{ role: "user", content: promptFor(problem) }];
    const write = (max_tokens: number): Promise<unknown> =>
      Promise.all(
        Array.from({ length: setup.slots }, async (_, id_slot) => {
          const body = JSON.stringify({ messages, max_tokens, id_slot, ignore_eos: true });
          const reply = await fetch(`${url}/chat/completions`, {
            method: "POST",
            body,
            signal: setup.signal,
          });
          if (!reply.ok) throw new Error(`llama-server refused a call: ${await reply.text()}`);
        }),
      );
    await write(1);
    const tally = new Tally();
    await tally.time(() => write(TIMED_TOKENS));
    return tally.seconds / (TIMED_TOKENS * setup.slots);
  });
}

function secondsPerCharacter(
  name: string,
  pool: readonly Sampled[],
  { threads, signal }: Setup,
): Promise<[string, number]> {
  return closing(async (hold) => {
    const options = { device: "auto", threads, notify: console.error };
    const prm = hold(await openPrm({ folder: await folderOf(name, options, signal) }, options));
    await prm.verify({ problem: "What is 1 + 1?", solution: "1 + 1 = 2." }, signal);
    const tally = new Tally();
    const characters: number[] = [];
    for (const { problem, samples } of pool.slice(0, TIMED_PROBLEMS)) {
      for (const { text: solution } of samples.slice(0, TIMED_SAMPLES)) {
        const read = await tally.time(() =>
          prm.verify({ problem, solution }, signal).catch(nullIfUnscorable),
        );
        if (read) characters.push(charactersOf(read));
      }
    }
    return [prm.id, tally.seconds / sum(characters)];
  });
}
