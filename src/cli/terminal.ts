import { styleText } from "node:util";

export type Style = Parameters<typeof styleText>[0];

let writeNotice = (message: string): void => void process.stderr.write(`${printable(message)}\n`);

/** Notices go to standard error, so that standard output holds only the result. */
export function notify(message: string): void {
  writeNotice(message);
}

export function redirectNotices(write: (message: string) => void): void {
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
