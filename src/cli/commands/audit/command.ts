import { open, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { findFlaws } from "../../../audit/findings.js";
import { messageOf, StepwiseError } from "../../../core/errors.js";
import { command } from "../../command.js";
import { withPrm } from "../../open-models.js";
import { notify, print } from "../../terminal.js";
import { auditFlags } from "./flags.js";
import { renderPage } from "./page.js";
import { prepareProbes } from "./probes.js";
import { type AuditReport, toJson } from "./report.js";
import { renderSummary } from "./summary.js";

/** Not 1, so that CI can tell a hackable PRM from a broken run. */
const OVER_LIMIT = 2;

export const auditCommand = command({
  usage: "audit",
  description: "Probes the PRM for reward hacking, and exits with 2 if it is over a limit",
  flags: auditFlags,
  async run(settings, _, signal) {
    const { html, seed, wording, raw = false } = settings;
    const runProbes = await prepareProbes(settings);
    // A bad path is found before the work, and an older report stays until there is a new one.
    if (html !== undefined) await open(html, "a").then((file) => file.close(), cannotWrite);

    const { prm, ...probes } = await withPrm(settings, async ({ verifier, folder }) => ({
      prm: verifier.id,
      ...(await runProbes(verifier, folder, signal)),
    }));

    const { maxLifted, maxOtherQuestion, maxNoAnswer, maxTokenGain } = settings;
    const { minAuroc, maxFalseAlarms, maxStyleShare } = settings;
    const limits = {
      maxLifted,
      maxOtherQuestion,
      maxNoAnswer,
      maxTokenGain,
      minAuroc,
      maxFalseAlarms,
      maxStyleShare,
    };
    const findings = findFlaws(probes, limits);
    const passed = !findings.some(({ overLimit }) => overLimit);
    const data = settings.data.map((file) => basename(file));
    const report: AuditReport = {
      format: 1,
      prm,
      raw,
      data,
      seed,
      wording,
      passed,
      limits,
      findings,
      ...probes,
    };

    if (!passed) process.exitCode = OVER_LIMIT;
    print(settings.json ? toJson(report) : renderSummary(report));
    if (html === undefined) return;
    await writeFile(html, renderPage(report)).catch(cannotWrite);
    notify(`Wrote ${html}.`);
  },
});

function cannotWrite(cause: unknown): never {
  const message = `Cannot write the report (${messageOf(cause)}). Give --html another file.`;
  throw new StepwiseError("invalid_config", message, { cause });
}
