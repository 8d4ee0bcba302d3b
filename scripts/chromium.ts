import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export const chromiumPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** Headless, and with none of the browser's own traffic. */
export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error("There is no chromium on PATH. Install it, and try again.");
  const off = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({
    executablePath: chromiumPath,
    args: ["--no-first-run", ...off.map((feature) => `--disable-${feature}`)],
  });
}
