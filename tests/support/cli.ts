import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

const main = packagePath("dist/cli/main.js");

export function stepwise(args: string[], { env = {}, input = "" } = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { ...process.env, ...env } };
    const child = execFile(process.execPath, [main, ...args], options, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

/** A real server on a free port, stopped when the test ends, or by whatever `atEnd` is given. */
export async function startServer(
  args: string[] = [],
  command = [process.execPath, main, "serve"],
  atEnd = onTestFinished,
) {
  const [program = "", ...start] = command;
  // A process group of its own, so that a server under npm is stopped with it.
  const child = spawn(program, [...start, "--port", "0", ...args], { cwd: packagePath(""), detached: true });
  const exited = once(child, "close");
  const stop = async () => {
    if (child.exitCode === null && child.signalCode === null && child.pid)
      process.kill(-child.pid, "SIGTERM");
    return (await exited)[0];
  };
  atEnd(stop);

  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        output += data;
        const found = /listening on (\S+),/.exec(output)?.[1];
        if (found) resolve(found);
      });
    }
    exited.then(() => reject(new Error(output)));
  });
  return { url, stop, pid: child.pid as number, output: () => output };
}
