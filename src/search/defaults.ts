import type { SearchDefaults } from "../core/solve-schema.js";

/** The defaults that hold where a search names this strategy. One that asks for a plain vote must get it. */
export function defaultsFor(strategy: unknown, defaults: SearchDefaults = {}): SearchDefaults {
  const { select, ...others } = defaults;
  return strategy === "majority" ? others : defaults;
}

/** For a request as it was sent. What is no object is left for its schema to refuse. */
export function withDefaults(sent: unknown, defaults: SearchDefaults | undefined): unknown {
  if (!(sent instanceof Object) || Array.isArray(sent)) return sent;
  return { ...defaultsFor(Object(sent).strategy, defaults), ...sent };
}
