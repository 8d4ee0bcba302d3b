import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Express } from "express";
import { messageOf, StepwiseError } from "../core/errors.js";

const REMEDIES: Record<string, string> = {
  EADDRINUSE: "Another program has that port. Stop it, or pass another --port.",
  EACCES: "That port needs privileges. Pass a --port above 1023.",
};

export async function listen(
  app: Express,
  host: string,
  port: number,
): Promise<{ server: Server; url: string }> {
  const server = app.listen(port, host);
  await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
    const remedy = REMEDIES[cause.code ?? ""] ?? `Check --host (${messageOf(cause)}).`;
    throw new StepwiseError("invalid_config", `Cannot listen on ${host}:${port}. ${remedy}`, { cause });
  });
  const bound = (server.address() as AddressInfo).port;
  return { server, url: `http://${host.includes(":") ? `[${host}]` : host}:${bound}` };
}
