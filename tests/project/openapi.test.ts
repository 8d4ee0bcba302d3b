import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/core/package-path.js";
import { openApiYaml } from "../../src/server/openapi.js";

const stored = readFileSync(packagePath("openapi.yaml"), "utf8");

it("openapi.yaml is up to date (if not, run `npm run openapi`)", () => {
  expect(stored).toBe(openApiYaml());
});

it("refers only to schemas that it defines", () => {
  const referred = [...stored.matchAll(/\$ref: "?#\/components\/schemas\/([^"\n]+)/g)].map(
    ([, name]) => name,
  );
  expect(new Set(referred).size).toBeGreaterThan(5);
  expect(Object.keys(parse(stored).components.schemas)).toEqual(expect.arrayContaining(referred));
});
