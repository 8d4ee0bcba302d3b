/** Where undici, which is Node's `fetch`, keeps the connections and proxy settings that all its copies share. */
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

const dispatcher = {
  dispatch: (options: object, handler: object): boolean =>
    Reflect.get(globalThis, GLOBAL_DISPATCHER).dispatch(
      { ...options, headersTimeout: 0, bodyTimeout: 0 },
      handler,
    ),
};

/** `fetch`, which waits until its signal aborts. Node's own gives up after 300 s of silence. Browsers ignore the option. */
export const fetchWithoutTimeouts: typeof fetch = (input, init) =>
  fetch(input, { ...init, dispatcher } as unknown as RequestInit);
