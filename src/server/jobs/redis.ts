import { Redis, type RedisOptions } from "ioredis";
import { messageOf } from "../../core/errors.js";
import type { Logger } from "../log.js";

const MOST_RECONNECT_MS = 1_000;

/** Under any other settings, Redis can forget a job that it has accepted. */
const DURABLE = { appendonly: "yes", appendfsync: "always", "maxmemory-policy": "noeviction" };

/** BullMQ copies a connection, and takes its own listener off the copy on closing. ioredis would then print errors raw. */
function quietenCopies(redis: Redis): void {
  const duplicate = redis.duplicate.bind(redis);
  redis.duplicate = ((options?: RedisOptions) =>
    duplicate(options).on("error", () => {})) as Redis["duplicate"];
}

/** A connection that comes back by itself, `until` it is told not to. The log hears once of each outage and return. */
export function connect(url: string, options: RedisOptions, log: Logger, until?: AbortSignal): Redis {
  const redis = new Redis(url, {
    retryStrategy: (attempt) => (until?.aborted ? null : Math.min(100 * attempt, MOST_RECONNECT_MS)),
    // After a failover, the old primary is a replica.
    reconnectOnError: ({ message }) => message.startsWith("READONLY"),
    ...options,
  });
  quietenCopies(redis);
  const { host } = new URL(url);
  let reported = false;
  redis.on("error", (error) => {
    if (!reported) log.error(`Redis at ${host} cannot be reached (${reasonOf(error, redis)}). Trying on.`);
    reported = true;
    // ioredis would go on in database 0, which may be another deployment's.
    if (Object(error).command?.name === "select") redis.stream.destroy();
  });
  redis.on("ready", async () => {
    reported = false;
    log.info(`Redis at ${host} is connected.`);
    const warning = await durabilityWarning(redis);
    if (warning) log.warn(warning);
  });
  return redis;
}

/** All of an error from Redis that may be shown. The error itself holds its command, with the password or a prompt. */
export function reasonOf(error: unknown, { options: { password } }: Redis): string {
  const [message = ""] = messageOf(error).split(", with args beginning with");
  const reason = message || String((error as NodeJS.ErrnoException).code);
  return password ? reason.replaceAll(password, "…") : reason;
}

/** A number from `INFO`'s text, or 0 where it has none. */
export function infoField(info: string, name: string): number {
  return Number(new RegExp(`^${name}:(\\d+)`, "m").exec(info)?.[1] ?? 0);
}

async function durabilityWarning(redis: Redis): Promise<string | undefined> {
  const lines = (settings: [string, string][]): string =>
    settings.map((setting) => `\`${setting.join(" ")}\``).join(", ");
  const missing: [string, string][] = [];
  try {
    for (const [name, value] of Object.entries(DURABLE)) {
      const reply = (await redis.config("GET", name)) as object;
      if (!Object.values(reply).includes(value)) missing.push([name, value]);
    }
  } catch {
    return `Redis does not show its settings. Accepted jobs are safe only with ${lines(Object.entries(DURABLE))}.`;
  }
  return missing.length > 0 ? `Redis can lose accepted jobs. Set ${lines(missing)} there.` : undefined;
}
