import { expect, it } from "vitest";
import { readConfigFile } from "../../src/cli/config-file.js";
import { integer, repeated, required, secret, text, toggle, withDefault } from "../../src/cli/flag.js";
import { resolveSettings } from "../../src/cli/settings.js";
import { stepwise } from "../support/cli.js";
import { scratchFile } from "../support/prm.js";

const flags = {
  port: withDefault(8710, integer("", 0, 65_535)),
  apiKey: secret(""),
  json: toggle(""),
  data: repeated(text("file", "")),
};

async function resolve({ commandLine = {}, environment = {}, yaml = "" }) {
  const path = scratchFile("stepwise.yaml", yaml);
  const values = await readConfigFile(path, new Set(["port", "api-key", "json", "data"]));
  return resolveSettings(flags, { commandLine, environment, config: { path, values } });
}

it("takes a flag over a variable, that over the file, and that over the default", async () => {
  const [commandLine, environment, yaml] = [{ port: ["1"] }, { STEPWISE_PORT: "2" }, "port: 3"];
  expect((await resolve({ commandLine, environment, yaml })).port).toBe(1);
  expect((await resolve({ environment, yaml })).port).toBe(2);
  expect((await resolve({ yaml })).port).toBe(3);
  expect((await resolve({ yaml: "# nothing yet\nport:" })).port).toBe(8710);
});

it("ignores Kubernetes' STEPWISE_PORT, and reads a switch that is turned off", async () => {
  const environment = { STEPWISE_PORT: "tcp://service:8710", STEPWISE_JSON: "false" };
  expect(await resolve({ environment })).toMatchObject({ port: 8710, json: false });
});

it.each([
  "api-key: 0123\ndata: [a, b]",
  "\uFEFFapi_key: '0123'\r\n\r\ndata:\r\n  - a\r\n  - b\r\n",
  Buffer.from("\uFEFFapiKey: 0123\ndata: [a, b]", "utf16le"),
])("reads a config file however it is saved: %#", async (yaml) => {
  expect(await resolve({ yaml })).toMatchObject({ apiKey: "0123", data: ["a", "b"] });
});

it.each([
  [{ commandLine: { port: ["80a"] } }, "--port must be a whole number from 0 to 65535"],
  [{ environment: { STEPWISE_JSON: "maybe" } }, "STEPWISE_JSON must be true or false"],
  [{ yaml: "port: 1.5" }, /`port` in .*stepwise.yaml must be a whole number/],
  [{ yaml: "prot: 1" }, "unknown setting, `prot`"],
  [{ yaml: "port: 1\nport: 2" }, /not valid YAML.*line 2/],
  [{ yaml: "api-key: a\napi_key: b" }, "has `api-key` twice"],
  [{ yaml: "port: {a: 1}" }, /`port` in .* must be a whole number/],
  [{ yaml: "api-key:s3cret" }, "must hold `name: value` lines"],
  [{ yaml: "api-key: *s3cret" }, /^(?!.*s3cret).*not valid YAML/],
  [{ commandLine: { port: ["1", "2"] } }, "--port takes one value"],
  [{ commandLine: { apiKey: [""] } }, "--api-key must be given a key"],
  [{ commandLine: { apiKey: ["--allow-keyless"] } }, "--api-key must be given a key"],
  [{ environment: { STEPWISE_API_KEY: "" } }, "STEPWISE_API_KEY is named but empty"],
])("names where a bad value came from: %j", async (sources, message) => {
  await expect(resolve(sources)).rejects.toThrow(message);
});

it.each(["#s3cret", "", "~", "null", "''", "[]", "!s3cret", "&s3cret"])(
  "refuses `api-key: %s`, which names a key and gives none",
  async (value) => {
    const environment = { STEPWISE_ALLOW_KEYLESS: "true" };
    await expect(resolve({ environment, yaml: `api-key: ${value}` })).rejects.toThrow(
      /`api-key` in .* is named but empty/,
    );
  },
);

it("takes a quoted key, and the empty defaults of compose.yaml as unset", async () => {
  expect((await resolve({ yaml: 'api-key: "#s3cret"' })).apiKey).toBe("#s3cret");
  const environment = { STEPWISE_API_KEY: "", STEPWISE_PORT: "", STEPWISE_ALLOW_KEYLESS: "true" };
  expect(await resolve({ environment })).toMatchObject({ apiKey: undefined, port: 8710 });
});

it.each([
  [["serve"], "STEPWISE_FEEDBACK_KEY"],
  [["serve"], "STEPWISE_ADMIN_KEY"],
  [["worker", "--redis-url", "redis://127.0.0.1:1"], "STEPWISE_API_KEY"],
  [["solve", "What is 1 + 1?"], "STEPWISE_SOLVER_KEY"],
  [["label", "judge", "rows.jsonl", "--out", "labels.jsonl"], "STEPWISE_JUDGE_KEY"],
])("%j refuses an empty %s", async (args, variable) => {
  expect((await stepwise(args, { env: { [variable]: "" } })).stderr).toContain(
    `${variable} is named but empty`,
  );
});

it.each([
  [["solve", "What is 1 + 1?", "--strategy", "beam", "--strategy", "mcts"], "--strategy takes one value"],
  [["solve", "What is 1 + 1?", "--solvers", "{big: {key: ~}}"], "`key` is named but empty"],
  [["serve", "--named-generator", "a=one", "--named-generator", "a=two"], "one name twice"],
])("drops nothing of %j in silence", async (args, message) => {
  expect(await stepwise(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

it("names a flag that is needed", () => {
  const needed = { out: required(text("folder", "where it goes")) };
  expect(() => resolveSettings(needed, { commandLine: {}, environment: {} })).toThrow("--out is needed");
});
