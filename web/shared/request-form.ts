import { curlCommand } from "./curl.js";
import { announce, byId, fill, h } from "./dom.js";
import { keyFor } from "./keys.js";

/** Wires the form `#ROUTE-form`: submitting, Ctrl+Enter, and copying its request as curl. */
export function requestForm<Body extends object>(
  route: string,
  read: () => Body,
  send: (body: Body) => void,
): HTMLFormElement {
  const form = byId<HTMLFormElement>(`${route}-form`);
  const shown = byId(`${route}-curl`);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(shown);
    send(read());
  });
  form.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey) && target instanceof HTMLTextAreaElement)
      form.requestSubmit();
  });
  form.addEventListener("input", () => fill(shown));
  byId(`${route}-copy`).addEventListener("click", async () => {
    if (!form.reportValidity()) return;
    const command = curlCommand(new URL(route, location.href).href, read(), keyFor("api") !== "");
    const note = (await copy(command)) ? "Copied." : "The browser did not allow copying. Copy it from here.";
    fill(shown, h("p", { class: "note" }, note), h("pre", {}, command));
    announce(note);
  });
  return form;
}

async function copy(text: string): Promise<boolean> {
  try {
    // Over plain HTTP there is a clipboard only for localhost.
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
