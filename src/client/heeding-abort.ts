/**
 * `send`, with bodies that fail once the request's signal aborts. In Node 20, a body that has all arrived but is not
 * all read otherwise leaves its reader waiting for ever.
 */
export function heedingAbort(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const reply = await send(input, init);
    const signal = init?.signal;
    if (!reply.body || !signal) return reply;

    const reader = reply.body.getReader();
    let fail = (): void => {};
    const release = (): void => signal.removeEventListener("abort", fail);
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        fail = () => controller.error(signal.reason);
        if (signal.aborted) fail();
        else signal.addEventListener("abort", fail, { once: true });
        reader.closed.catch(release);
      },
      async pull(controller) {
        const { done, value } = await reader.read();
        if (!done) return controller.enqueue(value);
        release();
        controller.close();
      },
      cancel(reason) {
        release();
        return reader.cancel(reason);
      },
    });
    return Object.defineProperty(new Response(body, reply), "url", { value: reply.url });
  };
}
