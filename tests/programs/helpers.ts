import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, vi } from "vitest";
import { serveCommand } from "../../src/cli/commands/serve.js";
import { buildProgram } from "../../src/cli/program.js";

export const RIGHT = "3 * 12 = 36 pens.\n\n36 - 5 = 31.\n\nThe answer is \\boxed{31}.";
export const WRONG = "3 * 12 = 38 pens.\n\n38 - 5 = 33.\n\nThe answer is \\boxed{33}.";

/** `stepwise serve --config`, in this process, until the file's tests end. */
export async function serveHere(yaml: string) {
  const folder = mkdtempSync(join(tmpdir(), "stepwise-"));
  const config = join(folder, "stepwise.yaml");
  writeFileSync(config, yaml);

  const stop = new AbortController();
  const args = [
    "serve",
    "--config",
    config,
    "--data-dir",
    folder,
    "--port",
    "0",
    "--threads",
    "1",
    "--device",
    "cpu",
  ];
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const served = buildProgram([serveCommand], stop.signal).parseAsync(args, { from: "user" });
  afterAll(async () => {
    stop.abort();
    await served.finally(() => rmSync(folder, { recursive: true }));
  });
  const listening = vi.waitUntil(() => /listening on (\S+),/.exec(stdout.mock.calls.join())?.[1], 60_000);
  const url = await Promise.race([listening, served.then(() => expect.unreachable())]);
  stdout.mockRestore();
  return { url, config };
}
