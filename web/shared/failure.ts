import { StepwiseClientError } from "../../src/client/index.js";
import { button, h } from "./dom.js";
import { askForKeys } from "./keys.js";
import { withCode } from "./parts.js";

export function failure(error: unknown): HTMLElement {
  const known = error instanceof StepwiseClientError ? error : undefined;
  // The client's own words for this are meant for a programmer.
  const message =
    known?.code === "unreachable"
      ? "No whole reply came from the server. Check that it is running, and try again."
      : (known?.message ?? String(error));
  return h(
    "div",
    { class: "failure", role: "alert" },
    h("p", {}, withCode(message)),
    known?.code === "unauthorized" && button("Enter keys", askForKeys),
  );
}
