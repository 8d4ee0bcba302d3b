import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";

export const PASSWORD = "open/sesame";
export const noRedis = spawnSync("redis-server", ["--version"]).status !== 0;
if (noRedis) console.warn("The tests of jobs are skipped, as redis-server is not on the PATH. Install it.");

/** A Redis of its own on a free loopback port, set as docs/operations.md says. */
export async function startRedis(atEnd = onTestFinished) {
  const [dir, port] = [mkdtempSync(join(tmpdir(), "stepwise-redis-")), await freePort()];
  const settings = {
    bind: "127.0.0.1",
    port,
    dir,
    requirepass: PASSWORD,
    appendonly: "yes",
    appendfsync: "always",
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const client = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null }).on("error", () => {});
  let child;
  let exited;

  function start(...overrides: string[]) {
    child = spawn("redis-server", [...args, ...overrides]);
    exited = once(child, "exit");
    return new Promise((resolve, reject) => {
      let output = "";
      child.stdout.on("data", (data) => {
        output += data;
        if (output.includes("Ready to accept")) resolve(undefined);
      });
      exited.then(() => reject(new Error(output)));
    });
  }
  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  atEnd(async () => {
    client.disconnect();
    await kill();
    rmSync(dir, { recursive: true, force: true });
  });
  await start();
  return { url, client, start, kill, signal: (name) => child.kill(name) };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
