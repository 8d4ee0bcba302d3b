import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { chromiumPath } from "../../scripts/chromium.js";
import { name, patiently, root } from "../support/operations.js";
import { keys, MARKUP, startPlayground } from "./playground-fixture.js";

if (!chromiumPath) console.warn("The playground's tests are skipped, as there is no chromium on PATH.");

// The tests share one tab, and the first gives it the keys.
describe.skipIf(!chromiumPath)("the playground", () => {
  let site: Awaited<ReturnType<typeof startPlayground>>;
  let page: Page;
  const complaints = [];

  beforeAll(async () => {
    site = await startPlayground();
    const permissions = ["clipboard-read", "clipboard-write"];
    page = await site.browser.newPage({ permissions, reducedMotion: "reduce" });
    page.setDefaultTimeout(patiently.timeout);
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (sent) => new URL(sent.url()).origin === site.url || complaints.push(sent.url()));
    await page.goto(site.url);
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(() => site?.close());

  const press = (label) => page.getByRole("button", { name: label, exact: true }).click();
  const open = (view) => page.getByRole("link", { name: view, exact: true }).click();
  const texts = (selector) => page.locator(selector).allTextContents();
  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  const focused = (read) => page.locator(":focus").getAttribute(read);
  const sideways = () => page.evaluate("document.documentElement.scrollWidth - innerWidth");

  async function verify(problem, solution) {
    await open("Verify");
    await page.fill("#verify-problem", problem);
    await page.fill("#verify-solution", solution);
    await press("Verify");
    await page.locator("#verify-output:not([aria-busy])").waitFor();
  }

  async function solve(problem, strategy, k) {
    await open("Solve");
    await page.fill("#solve-problem", problem);
    await page.getByLabel("Strategy").selectOption(strategy);
    await page.getByLabel("Effort").fill(String(k));
    await page.getByLabel("Repair refuted values").check();
    await press("Solve");
  }

  async function runCopiedCurl() {
    await press("Copy as curl");
    await shows("#announcer", "Copied");
    const command = await page.evaluate("navigator.clipboard.readText()");
    expect(command).not.toContain(keys.api);
    const env = { PATH: process.env.PATH, STEPWISE_API_KEY: keys.api };
    return (await promisify(execFile)("sh", ["-c", command], { env })).stdout;
  }

  it("shows the server's refusal, and takes keys for this tab alone", async () => {
    await press("A slip in algebra");
    await shows("[role=alert]", "The API key is missing or wrong");
    expect(complaints.splice(0)).toEqual([expect.stringContaining("401")]);
    await press("Enter keys");
    await page.keyboard.type(keys.api);
    await page.keyboard.press("Tab");
    await page.keyboard.type(`${keys.admin}\n`);
    await page.waitForFunction(() => sessionStorage.length === 2);
    await page.reload();
    expect(await page.inputValue("#admin-key")).toBe(keys.admin);
    expect(await page.evaluate("localStorage.length + document.cookie.length")).toBe(0);
  });

  it("verifies by keyboard alone, typesets the steps and says why one is refuted", async () => {
    for (let tab = 0; tab < 6; tab++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(".verdict", "Step 3 is wrong");
    expect(await texts(".standing")).toEqual(["Proved"]);
    expect(await texts(".why.proof")).toEqual([expect.stringContaining("the right value is 225")]);
    expect(await texts(".step .score b")).toEqual(Array(5).fill(expect.stringMatching(/^Score [01]\.\d\d$/)));
    expect(await texts(".step .katex-display annotation")).toEqual([expect.stringContaining("\\sqrt{169}")]);
    expect(await texts("#announcer")).toEqual(["Step 3 is wrong. Proved."]);
  });

  it("never shows a guess as a proof", async () => {
    const doubt = async (route) => {
      const real = await (await route.fetch()).json();
      real.steps[0].score = 0;
      await route.fulfill({ json: { ...real, verdict: "suspect", abstained: false, first_error: 0 } });
    };
    await page.route("**/verify", doubt, { times: 1 });
    await verify("What is the capital of Peru?", "It is Cusco.");
    expect(await texts(".verdict h2")).toEqual(["Step 1 may be wrong The model’s guess"]);
    expect(await texts(".why")).toEqual([expect.stringContaining("No check refutes it")]);
  });

  it("says where the model abstains, and doubts no step there", async () => {
    await verify(
      "What is the capital of Peru?",
      "I guess that the capital of Peru is Lima. The answer is Lima.",
    );
    expect(await texts(".verdict > p")).toContainEqual(expect.stringContaining("The model abstains"));
    expect(await texts(".why")).toEqual([]);
  });

  it("keeps markup, prices and unsafe TeX as text, and copies the request as curl", async () => {
    const plain = [
      `Ann's note is ${MARKUP} here.`,
      "They cost $5 and $6.",
      "Let $\\def\\a{x}\\a$ be $\\frac{$.",
    ];
    const tex =
      "See $\\href{/health}{x} \\includegraphics{/health} \\pmb{y}$ and \\(\\fcolorbox{red}{red}{z}\\).";
    await verify("What's `5` + $6?", [...plain, tex].join("\n\n"));
    expect((await texts(".step .prose")).slice(0, 3)).toEqual(plain);
    expect(await page.locator("#verify-output :is(img, a, #injected)").count()).toBe(0);
    expect(JSON.parse(await runCopiedCurl()).steps.map(({ text }) => text)).toEqual([...plain, tex]);
  });

  it("draws a search with its winning path, votes and cost, and walks it by arrow keys", async () => {
    await solve("3 boxes hold 12 pens each. 5 are sold. How many are left?", "beam", 4);
    await shows(".outcome", "Solver calls");
    expect(await texts(".answer")).toEqual(["31"]);
    expect(await texts(".votes li")).toContainEqual(expect.stringMatching(/^31\d votes?$/));
    expect(await page.getByRole("option", { name: "winning path" }).count()).toBe(3);
    expect(await texts("#path .step")).toHaveLength(3);

    await page.locator(".node[tabindex='0']").focus();
    expect(await focused("aria-label")).toMatch(/^Depth 3.*winning path.*Answer 31/);
    await page.keyboard.press("ArrowUp");
    expect(await focused("aria-label")).toMatch(/^Depth 2.*winning path/);
    expect(await texts("#path .step")).toHaveLength(2);
    const repaired = page.getByRole("option", { name: /^Depth 1.*Repaired/ });
    await repaired.first().click();
    expect(await texts("#path .why.checked")).toContainEqual(expect.stringContaining("Repaired."));

    await page.getByLabel("Repair refuted values").uncheck();
    await press("Solve");
    await page
      .getByRole("option", { name: /^Depth 1.*Refuted/ })
      .first()
      .click();
    expect(await texts("#path .why.proof")).toEqual([expect.stringContaining("the right value is 36")]);
    expect(await runCopiedCurl()).toMatch(/^event: node\n.*\nevent: result\n/s);
  });

  it("shows nodes as they come, and stopping cancels the solver's calls", async () => {
    await solve("Hang after one step: 3 boxes hold 12 pens each.", "beam", 2);
    await page.locator(".node").first().waitFor();
    await expect.poll(() => site.held.size, patiently).toBeGreaterThan(0);
    expect(await focused("id")).toBe("solve-stop");
    await page.keyboard.press("Enter");
    await shows("#solve-output .card-head", "Stopped");
    await expect.poll(() => site.held.size, patiently).toBe(0);
    expect(await focused("id")).toBe("solve-start");
  });

  it("stays on a node that was picked before the result came", async () => {
    await solve("Hang after one step: 3 boxes hold 12 pens each.", "beam", 2);
    await page.locator(".node").first().click();
    const answers = () => {
      site.release();
      return texts(".answer");
    };
    await expect.poll(answers, patiently).toEqual(["36"]);
    expect(await focused("aria-selected")).toBe("true");
    expect(await texts("#path .step")).toHaveLength(1);
  });

  it("shows a failure that ends the stream", async () => {
    await solve("Refuse this.", "best_of_k", 1);
    await shows("#solve-output [role=alert]", "No entry");
  });

  it("keeps a sample's markup as text", async () => {
    await solve("Write some markup.", "best_of_k", 2);
    await shows("#path .step", MARKUP);
    expect(await page.locator("#solve-output :is(img, #injected, .prose i, .node i)").count()).toBe(0);
  });

  it("lists versions, and follows a run to its curves and gate report", async () => {
    await open("Models");
    await shows("#runs", "No training runs yet");
    expect(await texts("#prms summary")).toEqual([expect.stringContaining(`${root}live`)]);

    await site.addVersion("v2");
    await site.saveRun({ status: "running", phase: "playing", finished_at: null, curve: [], gate: null });
    await page.clock.install();
    await press("Refresh");
    await shows("#runs", "No round has been played");
    await site.saveRun({});
    await page.clock.fastForward(3_000);
    await shows("#runs tbody tr", "+0.056 (+0.020 to +0.090)");
    expect(await texts("#runs figure li")).toContain("PRM fooled 0.5 to 0.1");
    await page.locator("#prms summary", { hasText: "v2" }).press("Enter");
    await shows("#prms dd", `${name}@${root}`);
  });

  it("fits a phone", async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    expect(await sideways()).toBe(0);
    await verify("Add them.", `\\[ ${"x + ".repeat(40)}x \\]\n\n${"long".repeat(30)}`);
    expect(await sideways()).toBe(0);
    await solve("3 boxes hold 12 pens each. 5 are sold. How many are left?", "best_of_k", 12);
    await shows(".outcome", "Solver calls");
    expect(await sideways()).toBe(0);
  });

  it("refuses a bad request for an asset as the client's fault", async () => {
    const status = async (path, headers = {}) => (await fetch(site.url + path, { headers })).status;
    expect(await status("/assets/missing.js")).toBe(404);
    expect(await status("/assets/base.css", { "if-match": '"other"' })).toBe(412);
  });

  it("shows every route and schema of the served document at /docs", async () => {
    const { paths, components } = parse(await (await fetch(`${site.url}/openapi.yaml`)).text());
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const response = await page.goto(`${site.url}/docs/`);
    expect(response.headers()["content-security-policy"]).toContain("default-src 'none'");
    await shows(".opblock", "/verify");
    const listed = await page
      .locator(".opblock-summary")
      .evaluateAll((all) =>
        all.map(
          (each) =>
            `${each.querySelector(".opblock-summary-method").textContent} ${each.querySelector("[data-path]").dataset.path}`,
        ),
      );
    expect(listed).toEqual(routes);
    await shows(".models", "VerifyRequest");
    expect(await texts(".models .json-schema-2020-12__title")).toEqual(Object.keys(components.schemas));

    const operation = (path) => page.locator(".opblock", { has: page.locator(`[data-path='${path}']`) });
    await operation("/verify").locator(".opblock-summary-control").click();
    await shows(".responses-wrapper", "first_refuted");
    const health = operation("/health");
    await health.locator(".opblock-summary-control").click();
    await health.getByRole("button", { name: "Try it out" }).click();
    await health.getByRole("button", { name: "Execute" }).click();
    await shows(".live-responses-table", '"ok"');
    expect(await texts(".errors-wrapper, .fallback")).toEqual([]);
  });
});
