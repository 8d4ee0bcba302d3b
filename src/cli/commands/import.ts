import { prmId } from "../../prm/manifest.js";
import { BYTES_EACH, type Dtype } from "../../runtime/build/weight-file.js";
import { importPrm } from "../../store/import/import.js";
import { presetNames } from "../../store/import/presets.js";
import { command } from "../command.js";
import { choice, type Flag, required, text, withDefault } from "../flag.js";
import { cacheDir, device, json, threads } from "../shared-flags.js";
import { notify, print } from "../terminal.js";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", s: " ", "\\": "\\" };

/** Settings are trimmed, so white space is spelt out. */
const stepSeparator: Flag<string> = {
  help: "what followed each step in TRL's training, with \\n for a newline and \\s for a space (default: \\n)",
  placeholder: "text",
  expects: "a text that is not blank. Write \\n for a newline, \\t for a tab and \\s for a space",
  parse: (value) => value.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole) || undefined,
};

export const importCommand = command({
  usage: "import <source>",
  description: "Turn a published PRM, named as on the Hugging Face hub or by its folder, into a model folder",
  notes:
    "Weights in safetensors need only Node, and .bin weights need Python 3.11 or later. Rotary " +
    "scaling may be `linear`, `llama3` or `yarn`. The result is tried on a sample, which cannot " +
    "tell whether the prompt is the one that the model was trained on.\n\n" +
    "A --manifest file has a `head`, and a `template` or a `chat`. It may set `name`, " +
    "`context_length`, `threshold` and `aggregate`. The manifest.json of an imported folder will do " +
    "too.\n\n" +
    "`template.problem` is the text around {problem}, where {bos} is the tokenizer's BOS. " +
    "`template.step` is the text around {step}, and `template.first_step` may differ from it. The " +
    "score is read at the pattern's last token, so whatever follows that token goes at the " +
    "pattern's start. {number} counts from 1. With `template.question`, the score is read after " +
    "that question instead.\n\n" +
    "`template.encoding` says how `problem` and `step` are tokenised: `apart` from their patterns " +
    "(the default), `joint` with them, or, for steps, in `lines` that each take the pattern.\n\n" +
    "`chat` uses the model's chat template, with a `first_turn`, a later `turn` and the assistant's " +
    "`reply`. The score is read just before each reply.\n\n" +
    "`head.layers` names the head's linear layers among the weights, with a ReLU between them. " +
    "`head.correct` and `head.incorrect` are the two outputs to compare, as indexes or words. Leave " +
    "them out for a head with one output.",
  flags: {
    out: required(text("folder", "where the model goes; it must be new or empty")),
    name: text("name", "what the PRM is called (default: after its source)"),
    preset: choice(presetNames, "how the model is prompted and read, if its name or config does not tell"),
    manifest: text("file", "a template and a head, for a model that has no preset"),
    stepSeparator,
    dtype: withDefault("float32", choice(Object.keys(BYTES_EACH) as Dtype[], "how its matrices are stored")),
    revision: text("revision", "a branch, tag or commit on the hub (default: main)"),
    tokenizer: text("model", "a hub name or folder to take the tokenizer from (default: the source)"),
    device: device("where the result is tried"),
    threads,
    cacheDir,
    json,
  },
  async run(settings, [source = ""], signal) {
    const options = { ...settings, source, notify };
    const manifest = await importPrm(options, signal);
    if (settings.json) return print(JSON.stringify(manifest));
    print(`Wrote ${prmId(manifest)} to ${settings.out}.`);
    print(`Serve it with: stepwise serve --prm ${settings.out}`);
  },
});
