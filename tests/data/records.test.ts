import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { scratchFile } from "../support/prm.js";

it("leaves the old record whole when only a part of the new one fits on the disk", () => {
  const file = scratchFile("record.json", '{"format":1}');
  const script = `const { writeRecord } = await import(process.argv[1]);
    await writeRecord(process.argv[2], { text: "x".repeat(50_000) });`;
  const node = [
    process.execPath,
    "--input-type=module",
    "-e",
    script,
    packagePath("dist/core/storage/files.js"),
    file,
  ];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 16; exec "$@"', "sh", ...node], { encoding: "utf8" });
  expect(stderr).toContain("Cannot write to the data folder (EFBIG)");
  expect(readFileSync(file, "utf8")).toBe('{"format":1}');
  expect(readdirSync(dirname(file))).toEqual(["record.json"]);
});
