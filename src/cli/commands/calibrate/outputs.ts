import { constants, existsSync } from "node:fs";
import { access, mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { Document } from "yaml";
import { messageOf, StepwiseError } from "../../../core/errors.js";
import { notify } from "../../terminal.js";
import type { CalibrateSettings } from "./flags.js";
import { type Report, verdictOf } from "./view.js";

type Files = Record<"config" | "tokens" | "waiting" | "pool", string>;

/** Finds what stands in the way before the work, and not after it. */
export async function outputsAt(
  { out, overwrite }: CalibrateSettings,
  withPool: boolean,
): Promise<{ write(texts: Files): Promise<void> }> {
  const stem = out.replace(/\.ya?ml$/i, "");
  const paths = Object.entries({
    config: out,
    tokens: `${stem}.tokens.svg`,
    waiting: `${stem}.waiting.svg`,
    ...(withPool && { pool: `${stem}.pool.jsonl` }),
  });
  const taken = paths.find(([, path]) => existsSync(path));
  if (taken && !overwrite)
    throw new StepwiseError(
      "invalid_config",
      `${taken[1]} exists. Give another --out, or --overwrite to replace it.`,
    );
  const cannotWrite = (cause: unknown): never => {
    const message = `Cannot write ${out} (${messageOf(cause)}). Give --out another file.`;
    throw new StepwiseError("invalid_config", message, { cause });
  };
  await mkdir(dirname(out), { recursive: true }).catch(cannotWrite);
  await access(dirname(out), constants.W_OK).catch(cannotWrite);
  return {
    async write(texts) {
      for (const [name, path] of paths)
        await writeFile(path, texts[name as keyof Files], { flag: overwrite ? "w" : "wx" }).catch(
          cannotWrite,
        );
      notify(`Wrote ${paths.map(([, path]) => path).join(", ")}.\nTo use it: stepwise serve --config ${out}`);
    },
  };
}

/** It names the PRM and the solver that it was fitted to, where flags gave them. It never holds a key. */
export function configOf(report: Report, settings: CalibrateSettings): string {
  const { prm, prms, solver, solverUrl, solverModel, solverDialect } = settings;
  const fromAnywhere = (name: string | undefined): string | undefined =>
    name && existsSync(name) ? resolve(name) : name;
  const config = new Document({
    prm: prm && prms?.has(prm) ? undefined : fromAnywhere(prm),
    ...(solver === undefined && {
      "solver-url": solverUrl && withoutSecrets(solverUrl),
      "solver-model": solverUrl ? solverModel : fromAnywhere(solverModel),
      "solver-dialect": solverDialect === "auto" ? undefined : solverDialect,
    }),
    "search-defaults": {
      ...report.chosen.settings,
      temperature: settings.temperature,
      max_sample_tokens: settings.maxSampleTokens,
      answer_pattern: settings.answerPattern,
    },
  });
  config.commentBefore = ` From \`stepwise calibrate\`, with the PRM ${report.prm}.\n ${verdictOf(report)}`;
  return config.toString();
}

function withoutSecrets(address: string): string {
  const url = URL.parse(address);
  if (!(url?.username || url?.password || url?.search)) return address;
  notify(
    "The config leaves out the URL's login and query, which may hold a key, so give --solver-url again with it.",
  );
  return url.origin + url.pathname;
}
