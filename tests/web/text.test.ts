import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { curlCommand } from "../../web/shared/curl.js";
import { findMaths } from "../../web/shared/find-maths.js";

it.each([
  ["So $x^2$ and $3 + 4 = 7$.", ["x^2", "3 + 4 = 7"]],
  ["It costs $5 and $6.", []],
  ["It costs $5, so $x = 2$.", ["x = 2"]],
  ["Both $2$ and $3x$ cost ($4) or $y$.", ["2", "3x", "y"]],
  ["From \\$5 to \\$6", []],
  ["\\(a\\) \\[b\\] $$c$$", ["a", "b", "c"]],
  ["It is \\boxed{\\frac{1}{2}}.", ["\\boxed{\\frac{1}{2}}"]],
  ["It is $\\boxed{2}$.", ["\\boxed{2}"]],
  ["\\begin{align*}a \\\\[2pt] b\\end{align*}", ["\\begin{align*}a \\\\[2pt] b\\end{align*}"]],
  ["\\boxed{1 and \\( and \\[ and $$ never end", []],
  [`$${"x".repeat(3_000)}$`, []],
])("finds the formulas in text %#", (text, formulas) => {
  expect(findMaths(text).flatMap(({ tex }) => tex ?? [])).toEqual(formulas);
});

it("loses no text between formulas", () => {
  const unit = fc.constantFrom("$", "$$", "\\", "\\(", "\\)", "\\[", "\\]", "\\boxed{", "}", "5", "x", " ");
  const rejoined = (text) => findMaths(text).reduce((all, { source }) => all + source, "");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => rejoined(text) === text),
    { seed: 1, numRuns: 500 },
  );
});

it("quotes a request so that a shell hands it to curl unchanged", () => {
  const body = { problem: "It's $HOME, `echo a`, $(echo b), \"c\" \\ !! é\n\u007f\u009b'" };
  const command = curlCommand("http://127.0.0.1/it's/verify", body, true);
  const script = `curl() { printf '%s\\0' "$@"; }; STEPWISE_API_KEY='a b'\n${command}`;
  const args = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
  expect(args).toEqual(expect.arrayContaining(["http://127.0.0.1/it's/verify", "authorization: Bearer a b"]));
  expect(JSON.parse(args.at(-1))).toEqual(body);
  expect(command).not.toMatch(/(?!\n)\p{Cc}/u);
});
