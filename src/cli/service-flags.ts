import { type Limits, limits } from "../core/limits.js";
import { parseSearch } from "../core/openai-schema.js";
import { StrategyName } from "../core/solve-schema.js";
import { createLogger, LOG_LEVELS, type Logger } from "../server/log.js";
import { choice, integer, number, repeated, type Settings, withDefault } from "./flag.js";
import { redirectNotices } from "./terminal.js";

/** Timers hold 24 days at most, and a string half a GiB. */
const MOST_SECONDS = 7 * 86_400;
const MOST_BODY_BYTES = 500 * 2 ** 20;

export const limitFlags = {
  limitSteps: withDefault(limits.steps, integer("the most steps in a solution", 1)),
  limitBatchItems: withDefault(limits.batchItems, integer("the most items in a batch", 1)),
  limitK: withDefault(limits.k, integer("the largest k or n, and the most candidates", 1)),
  limitTokens: withDefault(
    limits.tokens,
    integer("the most that the solver writes for one request, over all its samples; 0 for no limit"),
  ),
  limitSeconds: withDefault(
    limits.seconds,
    number("the time for one request; a search then returns its best solution", 0.1, MOST_SECONDS),
  ),
  limitBodyBytes: withDefault(
    limits.bodyBytes,
    integer("the largest body, after decompression too", 1, MOST_BODY_BYTES),
  ),
  limitJsonDepth: withDefault(limits.jsonDepth, integer("the deepest nesting in a body", 1, 1_000)),
  limitJsonValues: withDefault(limits.jsonValues, integer("the most values in a body", 1)),
  limitUploadSeconds: withDefault(
    limits.uploadSeconds,
    number("the time that a client has to send a body, or to read a reply", 0.1, MOST_SECONDS),
  ),
  limitRate: withDefault(
    limits.rate,
    number("requests a minute for each key, or with no key for each address; 0 for no limit"),
  ),
  limitRunning: withDefault(
    limits.running,
    integer("verifications that run at once, and as many batches and searches", 1),
  ),
  limitRelays: withDefault(limits.relays, integer("calls that /v1 passes on at once, with no search", 1)),
  limitQueue: withDefault(
    limits.queue,
    integer("verifications that wait behind those, and as many batches, searches and relays"),
  ),
  limitQueueSeconds: withDefault(
    limits.queueSeconds,
    number("the longest wait in a queue; from half of it, new requests are refused", 0.1, MOST_SECONDS),
  ),
  limitHeldBytes: withDefault(limits.heldBytes, integer("memory for all the bodies in hand", 1)),
};

export function limitsOf(settings: Settings<typeof limitFlags>): Limits {
  const given = Object.keys(limitFlags).map((flag) => [
    flag.replace(/^limit(.)/, (_, first: string) => first.toLowerCase()),
    settings[flag as keyof typeof limitFlags],
  ]);
  return Object.fromEntries(given);
}

export const search = withDefault("off", {
  help: "search the /v1 requests that name no strategy, where that can help: off, or such as auto or beam:8",
  placeholder: "strategy[:k]",
  expects: `off, or a strategy with an optional k, as in auto:8. The strategies are: ${StrategyName.options.join(", ")}`,
  parse: parseSearch,
});

export const relayRoute = repeated({
  help: "also pass this route of /v1, and all below it, to the solver: anyone with the API key can then use it",
  placeholder: "path",
  expects: "a path below /v1, such as files or fine_tuning/jobs",
  parse: (text: string) => /^(?:\/?v1)?\/?(?!v1\/?$)(?<![^/])([\w-]+(?:\/[\w-]+)*)\/?$/.exec(text)?.[1],
});

export const logLevel = withDefault(
  "info",
  choice(LOG_LEVELS, "what to log; info has a line for each request"),
);

export const drainSeconds = withDefault(
  10,
  number("how long running work gets to finish after SIGTERM", 0, MOST_SECONDS),
);

/** The process's log. Unless a person is watching, notices go there too, so that every line is JSON. */
export function openLog(level: (typeof LOG_LEVELS)[number]): Logger {
  const log = createLogger(level);
  if (!process.stderr.isTTY)
    redirectNotices((message, level) => log[message.startsWith("error: ") ? "error" : level](message));
  return log;
}
