import { StepwiseError } from "../core/errors.js";
import type { Keys } from "../server/access.js";
import { type Hosts, isExposed } from "../server/origin.js";
import { repeated, type Settings, text, toggle, withDefault } from "./flag.js";

export const hostFlags = {
  host: withDefault("127.0.0.1", text("address", "the address to listen on; any but loopback needs a key")),
  allowKeyless: toggle("listen beyond loopback with no key, so that anyone who can connect has every route"),
  allowedHost: repeated(
    text(
      "name",
      "a host name by which a server with no key is reached, besides an address, localhost and *.internal",
    ),
  ),
};

/** The names by which a process may be reached. Rejects if it would be open to other machines by oversight. */
export async function hostsOf(settings: Settings<typeof hostFlags>, keys: Keys): Promise<Hosts> {
  if (!Object.values(keys).some(Boolean) && !settings.allowKeyless && (await isExposed(settings.host))) {
    const message = `On ${settings.host}, other machines could use every route. Give --api-key, or waive it with --allow-keyless.`;
    throw new StepwiseError("invalid_config", message);
  }
  return { allowed: settings.allowedHost, waived: settings.allowKeyless };
}
