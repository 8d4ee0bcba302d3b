import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/prm.js";

it.each([
  ['import { a } from "../core/a.js";', 0],
  ['import type { A } from "../server/a.js";', 1],
  ['await import("../cli/a.js");', 1],
])("the check of import directions, given %s in math/, exits with %i", (source, status) => {
  const root = scratchFolder();
  mkdirSync(join(root, "math"));
  writeFileSync(join(root, "math/b.ts"), source);
  expect(spawnSync(process.execPath, ["--import", "tsx", "scripts/check-imports.ts", root]).status).toBe(
    status,
  );
});
