// Retakes docs/playground.png from a running server: `npm start`, then `npx tsx scripts/screenshot.ts [URL]`.
import { packagePath } from "../src/core/package-path.js";
import { launchChromium } from "./chromium.js";

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 780 } });
  await page.goto(process.argv[2] ?? "http://127.0.0.1:8710");
  await page.getByRole("button", { name: "A slip in algebra" }).click();
  await page.locator(".verdict").waitFor();
  await page.mouse.move(0, 0);
  await page.evaluate("document.fonts.ready");
  await page.screenshot({ path: packagePath("docs/playground.png"), fullPage: true, animations: "disabled" });
} finally {
  await browser.close();
}
