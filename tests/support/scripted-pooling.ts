import { sendJson, startScriptedLlm } from "./scripted-llm.js";

/** Qwen's PRM as vLLM documents it: a row for each marker, whoever wrote it. It doubts any step that holds "38". */
export function startScriptedPooling(override = (_response, _request): boolean | undefined => undefined) {
  return startScriptedLlm({
    solution: "",
    intercept(response, request) {
      if (override(response, request)) return true;
      if (request.path !== "/pooling") return false;
      const input = String(request.body?.input);
      const steps = input.split("<extra_0>").slice(0, -1);
      const data = steps.map((step) => (step.includes("38") ? [0.75, 0.25] : [0.125, 0.875]));
      return sendJson(response, 200, { data: [{ index: 0, data }], usage: { prompt_tokens: input.length } });
    },
  });
}
