import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const hasLlamaServer = spawnSync("llama-server", ["--version"]).error === undefined;

/** Starts llama.cpp's server from PATH, on loopback, and waits until it has loaded the model. */
export async function startLlamaServer(
  modelPath: string,
  contextTokens: number,
  moreFlags: Record<string, number> = {},
) {
  const port = await freePort();
  const flags = { model: modelPath, host: "127.0.0.1", port, threads: 1, "ctx-size": contextTokens };
  const args = Object.entries({ ...flags, ...moreFlags }).flatMap(([flag, value]) => [
    `--${flag}`,
    String(value),
  ]);
  const server = spawn("llama-server", args, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  let log = "";
  server.stderr.on("data", (text) => {
    log = (log + text).slice(-2_000);
  });

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode !== null)
      throw new Error(`llama-server exited:\n${log}`);
    await sleep(100);
  }
  return {
    url: `${origin}/v1`,
    async close() {
      server.kill("SIGKILL");
      await exited;
    },
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
