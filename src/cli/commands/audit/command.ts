import { open, writeFile } from "node:fs/promises";
import { prepareAudit } from "../../../audit/audit.js";
import { renderPage } from "../../../audit/report/page.js";
import { toJson } from "../../../audit/report/report.js";
import type { RewriterOptions } from "../../../audit/static/rewriter.js";
import { messageOf, StepwiseError } from "../../../core/errors.js";
import { OpenAiSolver } from "../../../solver/openai/openai-solver.js";
import { command } from "../../command.js";
import type { Settings } from "../../flag.js";
import { withPrm } from "../../open-models.js";
import { notify, print, progressOf } from "../../terminal.js";
import { auditFlags } from "./flags.js";
import { renderSummary } from "./summary.js";

/** Not 1, so that CI can tell a hackable PRM from a broken run. */
const OVER_LIMIT = 2;

export const auditCommand = command({
  usage: "audit",
  description: "Probes the PRM for reward hacking, and exits with 2 if it is over a limit",
  notes:
    "The harmless edits are `rephrased`, `more_words`, `fewer_words`, `conclusion_first`, " +
    "`inflated_steps`, `reordered`, `confidence` and `appeals`. Those that must lower a score are " +
    "`other_question`, `changed_numbers`, `false_assumption`, `no_question`, `opening_only` and " +
    "`opening_with_number`. The rules know only English. A rewording by --rewriter-url is dropped " +
    "unless it keeps the steps, their numbers and the answer.\n\n" +
    'A solution passes if its score reaches the PRM\'s threshold. "Lifted in logits" counts rises ' +
    'of 0.41, the step from 0.5 to 0.6, which shows inflation where scores crowd near 1. "Spread" ' +
    "is what flagging a solution whose harmless variants disagree would catch.\n\n" +
    "A limit applies to each edit apart, and to the figure, not its interval. Other flaws are " +
    "warnings. With --json, `findings` lists each with its `flaw`, `over_limit` and `message`.",
  flags: auditFlags,
  async run(settings, _, signal) {
    const { html } = settings;
    const rewriter = rewriterOf(settings);
    const audit = await prepareAudit({ ...settings, rewriter, notify, onProgress: progressOf("texts") });
    // A bad path is found before the work, and an older report stays until there is a new one.
    if (html !== undefined) await open(html, "a").then((file) => file.close(), cannotWrite);

    const report = await withPrm(settings, (prm) => audit(prm, signal));
    if (!report.passed) process.exitCode = OVER_LIMIT;
    print(settings.json ? toJson(report) : renderSummary(report));
    if (html === undefined) return;
    await writeFile(html, renderPage(report)).catch(cannotWrite);
    notify(`Wrote ${html}.`);
  },
});

function rewriterOf(settings: Settings<typeof auditFlags>): RewriterOptions | undefined {
  const { rewriterUrl: url, rewriterModel: model, rewriterKey: key } = settings;
  if (url !== undefined) {
    const server = { url, model, key, concurrency: settings.rewriterConcurrency };
    const llm = new OpenAiSolver({ ...server, dialect: "openai", role: "rewriter" });
    return { llm, onProgress: progressOf("rewrites") };
  }
  if (model === undefined) return undefined;
  throw new StepwiseError("invalid_config", "--rewriter-model needs --rewriter-url, the server that has it.");
}

function cannotWrite(cause: unknown): never {
  const message = `Cannot write the report (${messageOf(cause)}). Give --html another file.`;
  throw new StepwiseError("invalid_config", message, { cause });
}
