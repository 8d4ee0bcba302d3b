import type { Response } from "express";

/** Aborts when the client goes before its reply is complete, so that no work is done for nobody. */
export function clientSignal(response: Response): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once("close", () => {
    if (!response.writableFinished) controller.abort();
  });
  return controller.signal;
}
