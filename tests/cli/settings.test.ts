import { expect, it } from "vitest";
import { readConfigFile } from "../../src/cli/config-file.js";
import { integer, repeated, required, text, toggle, withDefault } from "../../src/cli/flag.js";
import { resolveSettings } from "../../src/cli/settings.js";
import { scratchFile } from "../support/prm.js";

const flags = {
  port: withDefault(8710, integer("", 0, 65_535)),
  apiKey: text("key", ""),
  json: toggle(""),
  data: repeated(text("file", "")),
};

async function resolve({ commandLine = {}, environment = {}, yaml = "" }) {
  const path = scratchFile("stepwise.yaml", yaml);
  const values = await readConfigFile(path, new Set(["port", "api-key", "json", "data"]));
  return resolveSettings(flags, { commandLine, environment, config: { path, values } });
}

it("takes a flag over a variable, that over the file, and that over the default", async () => {
  const [commandLine, environment, yaml] = [{ port: "1" }, { STEPWISE_PORT: "2" }, "port: 3"];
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
  [{ commandLine: { port: "80a" } }, "--port must be a whole number from 0 to 65535"],
  [{ environment: { STEPWISE_JSON: "maybe" } }, "STEPWISE_JSON must be true or false"],
  [{ yaml: "port: 1.5" }, /`port` in .*stepwise.yaml must be a whole number/],
  [{ yaml: "prot: 1" }, "unknown setting, `prot`"],
  [{ yaml: "port: 1\nport: 2" }, /not valid YAML.*line 2/],
])("names where a bad value came from: %j", async (sources, message) => {
  await expect(resolve(sources)).rejects.toThrow(message);
});

it("names a flag that is needed", () => {
  const needed = { out: required(text("folder", "where it goes")) };
  expect(() => resolveSettings(needed, { commandLine: {}, environment: {} })).toThrow("--out is needed");
});
