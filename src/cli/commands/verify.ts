import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { StepwiseError } from "../../core/errors.js";
import { validate } from "../../core/validate.js";
import { VerifyRequest } from "../../core/verify-schema.js";
import { noteUnused, type Row, readRows, rowsOf } from "../../data/rows.js";
import { PrmRegistry, type VerifierFor } from "../../prm/registry.js";
import { verifyBatch } from "../../prm/verify-batch.js";
import { errorBody } from "../../server/errors.js";
import { command } from "../command.js";
import { choice, type Settings, text, toggle } from "../flag.js";
import { withPrm, withPrms } from "../open-models.js";
import { renderVerification } from "../render.js";
import { aggregate, answerPattern, json, prmFlags } from "../shared-flags.js";
import { notify, print, printable, styled } from "../terminal.js";
import { readTextArgument } from "../text-argument.js";

const flags = {
  reference: text("answer", "a known answer to compare with"),
  answerPattern,
  aggregate,
  partial: toggle("the work is unfinished on purpose"),
  raw: toggle("the PRM alone: no cap, normalising or penalty"),
  think: choice(["skip", "score"], "what to do with reasoning blocks"),
  json,
  ...prmFlags,
};
type VerifySettings = Settings<typeof flags>;

export const verifyCommand = command({
  usage: "verify <problem> [solution]",
  description:
    "Score each step of a solution. Each of the two is a text, a file, or - for standard input. " +
    "One argument alone is a JSON, JSON Lines, CSV or Parquet file of /verify requests, or - to read them from standard input",
  notes:
    "Printed steps count from 1. ✗ marks one that a check refutes, and ? one that the PRM doubts. " +
    "With a file, --json gives each row's `id` back. Files may be UTF-8, UTF-16 or Windows-1252.",
  flags,
  async run(settings, [first = "", second], signal) {
    if (second === undefined) return verifyFile(first, settings, signal);
    if (first === "-" && second === "-") {
      const message =
        "Standard input can hold the problem or the solution, not both. Give one as a text or a file.";
      throw new StepwiseError("invalid_request", message);
    }
    const texts = {
      problem: await readTextArgument(first, signal),
      solution: await readTextArgument(second, signal),
    };
    const request = validate(VerifyRequest, { ...optionsOf(settings), ...texts }, { subject: "The input" });
    const verification = await withPrm(settings, ({ verifier }) => verifier.verify(request, signal));
    print(settings.json ? JSON.stringify(verification) : renderVerification(verification));
  },
});

function optionsOf({
  reference,
  answerPattern,
  aggregate,
  partial,
  raw,
  think,
}: VerifySettings): Partial<VerifyRequest> {
  return { reference, answer_pattern: answerPattern, aggregate, partial, raw, think };
}

async function readRequests(path: string, signal: AbortSignal): Promise<Row[]> {
  if (path !== "-") return readRows(path);
  const rows = await rowsOf(await buffer(addAbortSignal(signal, process.stdin)), "standard input");
  if (rows.length > 0) return rows;
  throw new StepwiseError("invalid_data", "Standard input is empty. Send one /verify request a line.");
}

async function verifyFile(path: string, settings: VerifySettings, signal: AbortSignal): Promise<void> {
  const rows = await readRequests(path, signal).catch((error: StepwiseError) => {
    const hint = "To verify one solution, give two arguments: the problem and the solution.";
    throw new StepwiseError(error.code, `${error.message}\n${hint}`, { cause: error });
  });
  // Files of solutions carry labels too, which are not ours to refuse.
  noteUnused(rows, ["id", ...Object.keys(VerifyRequest.shape)], notify);
  const items = rows.map(({ value }) => {
    const fields = Object.entries(Object(value)).filter(
      ([key, field]) => Object.hasOwn(VerifyRequest.shape, key) && field !== null,
    );
    return { ...optionsOf(settings), ...Object.fromEntries(fields) };
  });

  const report = async (verifierFor: VerifierFor): Promise<void> => {
    const outcomes = verifyBatch(items, verifierFor, signal);
    // An interrupt rejects them all, and the loop reports only the first.
    void Promise.allSettled(outcomes);
    for (const [index, { value, place }] of rows.entries()) {
      const { id } = Object(value);
      const outcome = await outcomes[index];
      if (outcome instanceof StepwiseError) {
        process.exitCode = 1;
        notify(`error: ${place}: ${outcome.message}`);
        if (settings.json) print(JSON.stringify({ id, ...errorBody(outcome) }));
      } else if (outcome) {
        print(
          settings.json
            ? JSON.stringify({ id, ...outcome })
            : `${styled("bold", printable(place))}\n${renderVerification(outcome)}\n`,
        );
      }
    }
  };
  // The other PRMs are loaded only for a file that names one.
  if (items.some(({ prm }) => prm !== undefined))
    await withPrms(settings, (prms) => prms.withVerifiers(report));
  else await withPrm(settings, ({ prm }) => new PrmRegistry([prm]).withVerifiers(report));
}
