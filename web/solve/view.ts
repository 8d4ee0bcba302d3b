import { limits } from "../../src/core/limits.js";
import type { StrategyName } from "../../src/core/solve-schema.js";
import { STRATEGIES } from "../../src/core/strategies.js";
import { button, byId, fill, h } from "../shared/dom.js";
import { requestForm } from "../shared/request-form.js";
import { type Search, showSearch } from "./search.js";

const EXAMPLES = {
  Pens: "3 boxes hold 12 pens each. 5 pens are sold. How many are left?",
  Cycling: "Ines cycles 18 km at 12 km/h, then 10 km at 20 km/h. How many minutes does she ride?",
  Remainder: "What is the remainder when $7^{100}$ is divided by $5$?",
};

export function setUpSolve(): void {
  const problem = byId<HTMLTextAreaElement>("solve-problem");
  const strategy = byId<HTMLSelectElement>("solve-strategy");
  const k = byId<HTMLInputElement>("solve-k");
  const [start, stop] = [byId<HTMLButtonElement>("solve-start"), byId<HTMLButtonElement>("solve-stop")];
  let running: AbortController | undefined;

  function setRunning(controller: AbortController | undefined): void {
    running = controller;
    const [shown, hidden] = running ? [stop, start] : [start, stop];
    const hadFocus = document.activeElement === hidden;
    shown.hidden = false;
    if (hadFocus) shown.focus({ preventScroll: true });
    hidden.hidden = true;
  }

  async function solve(body: Search): Promise<void> {
    running?.abort();
    const mine = new AbortController();
    setRunning(mine);
    await showSearch(byId("solve-output"), body, mine.signal);
    if (running === mine) setRunning(undefined);
  }

  const chosen = (): StrategyName => strategy.value as StrategyName;
  const read = (): Search => ({
    problem: problem.value,
    strategy: chosen(),
    k: k.valueAsNumber,
    repair: byId<HTMLInputElement>("solve-repair").checked,
    stream: true,
  });
  const form = requestForm("solve", read, solve);
  stop.addEventListener("click", () => running?.abort());
  k.max = String(limits.k);

  const explain = (): unknown => fill(byId("solve-strategy-note"), STRATEGIES[chosen()]);
  strategy.append(...Object.keys(STRATEGIES).map((name) => h("option", {}, name)));
  strategy.addEventListener("change", explain);
  explain();

  const choices = Object.entries(EXAMPLES).map(([name, text]) => {
    const choose = (): void => {
      problem.value = text;
      form.requestSubmit();
    };
    return button(name, choose, "chip");
  });
  fill(byId("solve-examples"), choices);
}
