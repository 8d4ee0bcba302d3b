interface Closable {
  close(): Promise<void>;
}

/** Runs `work`, and then closes all that it passed to `hold`, the latest first. */
export async function closing<T>(
  work: (hold: <Held extends Closable>(held: Held) => Held) => Promise<T>,
): Promise<T> {
  const open: Closable[] = [];
  try {
    return await work((held) => {
      open.unshift(held);
      return held;
    });
  } finally {
    for (const held of open) await held.close();
  }
}
