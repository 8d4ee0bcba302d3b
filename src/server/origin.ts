import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";
import type { Request } from "express";
import { StepwiseError } from "../core/errors.js";

/** The names by which a server that has no key may be reached. */
export interface Hosts {
  readonly allowed?: readonly string[];
  /** The operator has waived the key, so the server may be behind a proxy or known by a container's name. */
  readonly waived?: boolean;
}

/** No stranger can register these. `host.docker.internal` is how a container reaches its machine. */
const OWN_NAME = /(?:^|\.)localhost$|\.internal$/;
const NETWORK_NAME = /^[^.]+$|\.local$/;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

/** Whether other machines could reach a server that listens on `host`. A name that does not resolve cannot listen. */
export async function isExposed(host: string): Promise<boolean> {
  const addresses = await lookup(host, { all: true }).catch(() => []);
  return addresses.some(({ address, family }) => !LOOPBACK.check(address, family === 6 ? "ipv6" : "ipv4"));
}

/** Without a key, all that keeps a web page from using the server is what the browser says of that page. */
export function requireOwnOrigin(request: Request, hosts: Hosts): void {
  if (isCrossOrigin(request)) {
    const message =
      "A page on another origin cannot call a server that has no key. Call it from your own server.";
    throw new StepwiseError("cross_origin", message);
  }
  if (mayBeRebound(request, hosts)) {
    const message =
      "This server has no key, and is not known by the name in the Host header. Use localhost or its address, " +
      "or start it with --allowed-host and that name, or with --api-key.";
    throw new StepwiseError("cross_origin", message);
  }
}

/** Browsers send Sec-Fetch-Site only to HTTPS and loopback, and other clients send neither header. */
function isCrossOrigin(request: Request): boolean {
  const [site, origin] = [request.get("sec-fetch-site"), request.get("origin")];
  if (site !== undefined) return site !== "same-origin" && site !== "none";
  if (origin === undefined) return false;
  // Another origin cannot add X-Forwarded-Host without a preflight, which is never granted.
  const ours = [request.get("host"), request.get("x-forwarded-host")];
  return !URL.canParse(origin) || !ours.includes(new URL(origin).host);
}

/** DNS rebinding: a page points its own name at this server, and so is on the same origin. Only Host shows it. */
function mayBeRebound(request: Request, { allowed = [], waived }: Hosts): boolean {
  const name = (request.get("host") ?? "localhost").toLowerCase().replace(/\.?(?::\d*)?$/, "");
  if (isIP(name.replace(/^\[(.*)\]$/, "$1")) || OWN_NAME.test(name)) return false;
  if (allowed.some((each) => each.toLowerCase() === name)) return false;
  if (!waived) return true;
  // A rebound page is on plain HTTP, as this server has no certificate for its name.
  const page = request.get("origin") ?? request.get("referer");
  return page?.startsWith("http:") === true && !NETWORK_NAME.test(name);
}
