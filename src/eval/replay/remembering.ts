import type { Verifier } from "../../core/verifier.js";

/** What is remembered serves later searches too, so no search may cancel it. */
const NEVER = new AbortController().signal;

/** Every replay of a pool meets the same texts, so each is verified once, and checked once. */
export function remembering(verifier: Verifier): Verifier {
  return {
    id: verifier.id,
    verify: remembered((request) => verifier.verify(request, NEVER)),
    check: remembered(async (request) => (await verifier.check?.(request, NEVER)) ?? []),
  };
}

function remembered<Request, Result>(compute: (request: Request) => Result): (request: Request) => Result {
  const known = new Map<string, Result>();
  return (request) => {
    const key = JSON.stringify(request);
    const result = known.get(key) ?? compute(request);
    known.set(key, result);
    return result;
  };
}
