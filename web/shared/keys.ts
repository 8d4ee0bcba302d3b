import { byId } from "./dom.js";

const NAMES = ["api", "admin"] as const;
export type KeyName = (typeof NAMES)[number];

const field = (name: KeyName): HTMLInputElement => byId(`${name}-key`);

export function keyFor(name: KeyName): string {
  return field(name).value.trim();
}

export function askForKeys(): void {
  byId<HTMLDialogElement>("keys").showModal();
}

/** Keys live in session storage, which ends with the tab. */
export function setUpKeys(onChange: () => void): void {
  for (const name of NAMES) withStorage((storage) => (field(name).value = storage.getItem(name) ?? ""));
  byId("open-keys").addEventListener("click", askForKeys);
  byId("keys").addEventListener("close", () => {
    for (const name of NAMES) withStorage((storage) => storage.setItem(name, keyFor(name)));
    onChange();
  });
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    // The browser forbids storage, so the keys last until the page is left.
  }
}
