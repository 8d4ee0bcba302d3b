import { expect, it } from "vitest";
import { serveCommand } from "../../src/cli/commands/serve.js";
import { routes } from "../../src/server/route-table.js";

it("names in the help of --api-key every route that it guards", () => {
  const guarded = routes.filter(({ access }) => access === "api").map(({ path }) => `/${path.split("/")[1]}`);
  expect(guarded).toContain("/v1");
  for (const root of guarded) expect(serveCommand.flags.apiKey.help).toContain(root);
});
