import type { Response } from "express";

/** Under the minute after which most proxies drop a silent connection. */
export const KEEP_ALIVE_MS = 15_000;

/** Turns the reply into server-sent events. */
export function openEventStream(response: Response): void {
  response.writeHead(200, {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-cache",
    "x-accel-buffering": "no",
  });
  response.flushHeaders();
  const timer = setInterval(() => keepAlive(response), KEEP_ALIVE_MS);
  response.once("close", () => clearInterval(timer));
}

export function keepAlive(response: Response): void {
  write(response, ": keep-alive\n\n");
}

export function sendEvent(response: Response, event: string, data: unknown): void {
  // JSON holds no raw line break, so no text can end an event early.
  write(response, `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
}

function write(response: Response, text: string): void {
  if (!response.writableEnded) response.write(text);
}
