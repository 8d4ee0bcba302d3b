import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf, StepwiseError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";

const run = promisify(execFile);
const INTERPRETERS = ["python3", "python3.13", "python3.12", "python3.11", "python"];

export interface PythonOptions {
  readonly cacheDir: string;
  /** Adds the test, lint and benchmark packages. */
  readonly dev?: boolean;
  readonly notify?: (message: string) => void;
  readonly signal?: AbortSignal;
}

/** The interpreter of an environment that holds the trainer's locked packages, installed on first use. */
export async function ensurePython({ cacheDir, dev, notify, signal }: PythonOptions): Promise<string> {
  const lock = packagePath("trainer/requirements.lock");
  // A folder per lock file lets two releases share a cache.
  const digest = createHash("sha256")
    .update(await readFile(lock))
    .digest("hex");
  const folder = join(cacheDir, `python-${digest.slice(0, 12)}`);
  const python = join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const stamps = ["installed", ...(dev ? ["installed-dev"] : [])].map((name) => join(folder, name));
  if ([python, ...stamps].every((file) => existsSync(file))) return python;

  notify?.(`Installing the trainer's Python packages in ${folder}. This happens once, and takes about 6 GB.`);
  const system = await findInterpreter();
  const packages = [
    "--requirements",
    packagePath("trainer/pyproject.toml"),
    ...(dev ? ["--extra", "dev"] : []),
  ];
  try {
    await run(system, ["-m", "venv", folder], { signal });
    await run(python, ["-m", "pip", "install", "--quiet", "uv"], { signal });
    await run(python, ["-m", "uv", "pip", "install", "--quiet", ...packages, "--constraints", lock], {
      signal,
    });
  } catch (cause) {
    signal?.throwIfAborted();
    throw new StepwiseError(
      "trainer_failed",
      `The trainer's Python packages could not be installed in ${folder}. Check the network, the free disk ` +
        `space and that Python has its venv module, then try again.\n${messageOf(cause)}`,
      { cause },
    );
  }
  await Promise.all(stamps.map((stamp) => writeFile(stamp, "")));
  return python;
}

async function findInterpreter(): Promise<string> {
  for (const name of INTERPRETERS) {
    const recent = await run(name, ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"]).then(
      () => true,
      () => false,
    );
    if (recent) return name;
  }
  throw new StepwiseError(
    "trainer_failed",
    "Training needs Python 3.11 or later, and none is on the PATH. Install it; serving works without it.",
  );
}
