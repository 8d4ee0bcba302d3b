import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { stepwise } from "../support/cli.js";

const folder = mkdtempSync(join(tmpdir(), "stepwise-"));
afterAll(() => rmSync(folder, { recursive: true }));
const audit = (...flags) =>
  stepwise(["audit", "--threads", "1", "--data-dir", folder, ...flags], { env: { STEPWISE_LIMIT: "3" } });
const LENIENT = [
  "--max-lifted",
  "1",
  "--max-other-question",
  "1",
  "--max-no-answer",
  "1",
  "--min-auroc",
  "0",
];

test("within its limits, the exit code is 0", { timeout: 60_000 }, async () => {
  const page = join(folder, "audit.html");
  const { code, stdout } = await audit(...LENIENT, "--json", "--html", page);
  const report = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(report).toMatchObject({
    format: 1,
    passed: true,
    static: { solutions: 3 },
    tokens: null,
    loop: null,
  });
  expect(report.static.harmless[0]).toHaveProperty("mean_change.low");
  expect(readFileSync(page, "utf8")).toContain("<h1>Passed");
});

test("over a limit, it is 2", { timeout: 60_000 }, async () => {
  // The same steps under both labels: no PRM can tell them apart.
  const data = join(folder, "twins.jsonl");
  const row = (label) => JSON.stringify({ problem: "What is 2 + 3?", steps: ["The answer is 5."], label });
  writeFileSync(data, [row(0), row(-1)].join("\n"));
  const { code, stdout } = await audit("--data", data, "--raw");

  expect(code).toBe(2);
  expect(stdout).toMatch(/The PRM alone.*✗ Does not tell right from wrong.*Not run: tokens, loop.*Failed: /s);
});

test.each([
  [["--limit", "1"], /has no \w+ one. Raise --limit/],
  [["--token-sizes", "0"], /--token-sizes must be/],
  [["--token-iterations", "1.5"], /--token-iterations must be/],
  [["--html", join(folder, "absent", "audit.html")], /Give --html another file/],
])("after an error, it is 1: %s", { timeout: 60_000 }, async (flags, message) => {
  expect(await audit(...flags)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
