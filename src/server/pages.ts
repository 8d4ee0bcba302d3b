import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import express, { type ErrorRequestHandler, type RequestHandler, Router } from "express";
import { parse } from "yaml";
import { packagePath } from "../core/package-path.js";

const STATIC = packagePath("web/static");
const BUILT = packagePath("dist/browser");
const KATEX = dirname(createRequire(import.meta.url).resolve("katex"));

/** The pages reach only this server, and with Trusted Types the browser refuses to parse any string as markup. */
const POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const guard: RequestHandler = (_request, response, next) => {
  response.set({ "content-security-policy": POLICY, "x-content-type-options": "nosniff" });
  next();
};

/** The file server throws this, though it is no fault of ours. */
const failedPrecondition: ErrorRequestHandler = (error, _request, response, next) =>
  error?.name === "PreconditionFailedError" ? response.status(412).end() : next(error);

/** The playground, the API reference and their assets. They hold no secret, so they need no key. */
export function pages(): Router {
  const files = { index: false, redirect: false, acceptRanges: false };
  let document: unknown;
  // Strict, as the pages' links are relative and would break under `/docs/`.
  return Router({ strict: true })
    .get("/", guard, page("playground.html"))
    .get("/docs", guard, page("reference.html"))
    .get("/docs/", (_request, response) => response.redirect("../docs"))
    .get("/assets/openapi.json", async (_request, response) => {
      document ??= parse(await readFile(packagePath("openapi.yaml"), "utf8"));
      response.json(document);
    })
    .use("/assets/katex", guard, express.static(KATEX, files))
    .use("/assets", guard, express.static(STATIC, files), express.static(BUILT, files))
    .use(failedPrecondition);
}

function page(name: string): RequestHandler {
  return (_request, response) => response.sendFile(name, { root: STATIC, acceptRanges: false });
}
