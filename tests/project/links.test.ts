import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

const git = (...args) =>
  execFileSync("git", args, { cwd: packagePath(""), encoding: "utf8" })
    .trim()
    .split("\n");
const prose = (page) => readFileSync(packagePath(page), "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function isDead(link) {
  const [file, anchor] = link.split("#");
  return !existsSync(packagePath(file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
}

it.each(git("ls-files", "*.md"))("%s has no dead link", (page) => {
  const links = [...prose(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) =>
    link.startsWith("#") ? page + link : join(dirname(page), link),
  );
  expect(links.filter(isDead)).toEqual([]);
});

it("messages and comments name only pages that exist", () => {
  const named = git("grep", "-ohE", "docs/[a-z/-]+\\.md(#[a-z-]+)?", "--", ":!*.md");
  expect(named.filter(isDead)).toEqual([]);
});
