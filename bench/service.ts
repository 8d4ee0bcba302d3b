import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { StepwiseClient } from "../src/client/index.js";
import { packagePath } from "../src/core/package-path.js";

export interface Service {
  readonly url: string;
  readonly client: StepwiseClient;
  readonly pid: number;
  close(): Promise<void>;
}

/** `stepwise serve`, as a user runs it, with an empty prefix cache. `more` holds other flags. */
export async function startService(
  solverUrl: string,
  threads: number,
  more: Record<string, number | string> = {},
  main = packagePath("dist/cli/main.js"),
): Promise<Service> {
  const dataDir = await mkdtemp(join(tmpdir(), "stepwise-bench-"));
  const flags = {
    port: 0,
    "data-dir": dataDir,
    device: "cpu",
    threads,
    "solver-url": solverUrl,
    // The peer's client has no limit either.
    "solver-concurrency": 512,
    "log-level": "warn",
    ...more,
  };
  const args = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, String(value)]);
  const settings = Object.entries(process.env).filter(([name]) => !name.startsWith("STEPWISE_"));
  const child = spawn(process.execPath, [main, "serve", ...args], {
    env: Object.fromEntries(settings),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const close = async (): Promise<void> => {
    child.kill();
    await exited;
    await rm(dataDir, { recursive: true, force: true });
  };

  for await (const line of createInterface({ input: child.stdout })) {
    const [url] = /http:\/\/[\d.:]+/.exec(line) ?? [];
    if (url) return { url, client: new StepwiseClient({ url }), pid: child.pid as number, close };
  }
  await close();
  throw new Error("`stepwise serve` stopped. Its reason is above.");
}
