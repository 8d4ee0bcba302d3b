import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

/** The text of a page's code blocks in one language. */
export function blocksOf(page: string, language = "sh") {
  const blocks = readFileSync(packagePath(page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

const NEXT = "\u001e";

/** Pastes blocks in order into one shell, and gives what each printed. What they leave running ends with the test. */
export async function paste(blocks: string[], { cwd = packagePath(""), env = {} } = {}) {
  const script = blocks.map((block) => `${block}\nprintf ${NEXT}\n`).join("");
  const shell = spawn("bash", ["-ec", script], { cwd, env: { ...process.env, ...env }, detached: true });
  const closed = once(shell, "close");
  let [stdout, stderr] = ["", ""];
  shell.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  shell.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  const stop = async () => {
    try {
      process.kill(-shell.pid, "SIGTERM");
    } catch {
      // Nothing was left running.
    }
    await closed;
  };
  onTestFinished(stop);

  const [status] = await once(shell, "exit");
  await stop();
  const printed = stdout.split(NEXT);
  if (status !== 0) throw new Error(`This failed:\n${blocks[printed.length - 1]}\n${stderr}`);
  return printed.slice(0, blocks.length);
}
