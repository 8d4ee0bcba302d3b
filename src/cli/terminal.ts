import { styleText } from "node:util";

/** Aborts when the user interrupts the program. */
export const stop = new AbortController();

export type Style = Parameters<typeof styleText>[0];

type WriteNotice = (message: string, level: "info" | "warn") => void;

let writeNotice: WriteNotice = (message) => void process.stderr.write(`${printable(message)}\n`);

/** Notices go to standard error, so that standard output holds only the result. */
export function notify(message: string): void {
  writeNotice(message, "warn");
}

/** A notice that all goes well, which must not set off an alert on a log's warnings. */
export function inform(message: string): void {
  writeNotice(message, "info");
}

export function redirectNotices(write: WriteNotice): void {
  writeNotice = write;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Control characters in a user's or a model's text would otherwise be obeyed by the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");
}

/** Passes on a message at most once in `seconds`. */
export function throttledNotify(seconds: number): (message: string) => void {
  let last = Number.NEGATIVE_INFINITY;
  return (message) => {
    if (performance.now() - last < seconds * 1000) return;
    last = performance.now();
    notify(message);
  };
}

export function progressOf(noun: string): (done: number, total: number) => void {
  const progress = throttledNotify(10);
  const start = performance.now();
  return (done: number, total: number): void => {
    const seconds = (performance.now() - start) / 1000;
    const left = done < 5 ? "" : `, about ${duration((seconds / done) * (total - done))} left`;
    if (done === total) notify(`${total} of ${total} ${noun}, in ${duration(seconds)}.`);
    else progress(`${done} of ${total} ${noun}${left}.`);
  };
}

function duration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
