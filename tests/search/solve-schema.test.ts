import { expect, test } from "vitest";
import { z } from "zod";
import { SolveRequest } from "../../src/core/solve-schema.js";

test("a problem alone is a request, and is documented as one", () => {
  expect(SolveRequest.parse({ problem: "1 + 1?" })).toMatchObject({ strategy: "auto", k: 8 });
  expect(z.toJSONSchema(SolveRequest, { io: "input" }).required).toEqual(["problem"]);
});

test.each([
  { problem: " " },
  { k: 0 },
  { k: 1.5 },
  { strategy: "dfs" },
  { candidates: [] },
  { budget: { max_seconds: 0 } },
  { budget: { max_seconds: 1e10 } },
  { budget: { tokens: 5 } },
])("%o is refused by name", (fields) => {
  const { error } = SolveRequest.safeParse({ problem: "1 + 1?", ...fields });
  expect(error.issues.map(({ path }) => path[0])).toEqual(Object.keys(fields));
});
