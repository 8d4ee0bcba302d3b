import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { expect, it, vi } from "vitest";
import { availableMemory } from "../../src/core/available-memory.js";
import { EmbeddedSolver } from "../../src/solver/embedded/embedded-solver.js";
import { ggufBytes } from "../../src/solver/embedded/gguf-writer.js";
import {
  defaultModel,
  fallbackModel,
  findModelFile,
  standInModel,
} from "../../src/solver/embedded/model-file.js";
import { startHub as startMockHub } from "../support/hub.js";
import { scratchFolder } from "../support/prm.js";
import { drive, root } from "./helpers.js";

vi.mock("../../src/core/available-memory.js");
vi.mock("node-llama-cpp", () => {
  throw new Error("Cannot find package");
});

/** Each file's content is its name. */
async function startHub(files: string[]) {
  const hub = await startMockHub(Object.fromEntries(files.map((file) => [file, file])));
  const [cacheDir, notices] = [scratchFolder(), []];
  const options = { cacheDir, notify: (notice) => notices.push(notice) };
  const find = (model?: string) => findModelFile(model, options, new AbortController().signal);
  return { hub, options, cacheDir, notices, find, stop: hub.stop };
}

const shards = ["big/m-F16-00001-of-00002.gguf", "big/m-F16-00002-of-00002.gguf"];
const files = ["README.md", "a-mmproj-Q8_0.gguf", "m-BF16.gguf", "m-q4_k_m.gguf", "m.Q8_0.gguf", ...shards];

it.each([
  ["ann/m", ["m-q4_k_m.gguf"]],
  ["ann/m:q8_0", ["m.Q8_0.gguf"]],
  ["ann/m:F16", shards],
  ["ann/m/m-BF16.gguf", ["m-BF16.gguf"]],
])("downloads %s once, and then finds it offline", async (model, expected) => {
  const { find, stop, cacheDir } = await startHub(files);
  const found = await find(model);
  expect(await readFile(found.path, "utf8")).toBe(expected[0]);
  const cached = await readdir(join(cacheDir, "solvers/ann/m"), { recursive: true });
  expect(cached.filter((path) => path !== "big").sort()).toEqual(expected);
  stop();
  expect(await find(model)).toEqual(found);
});

it("does not take another cached quantisation for the default one", async () => {
  const { find } = await startHub(files);
  await find("ann/m:Q8_0");
  expect((await find("ann/m")).path).toMatch(/q4_k_m/);
});

it.each([
  ["ann/m:Q2_K", /no Q2_K file, only .*m-BF16\.gguf/],
  ["ann/m/gone.gguf", /it has no gone.gguf/],
  ["models/gone.gguf", /neither a file nor a hub name/],
  ["ann/m/../../x.gguf", /neither a file nor a hub name/],
  ["llama3", /--solver-url/],
])("explains why %s cannot be had", async (model, message) => {
  await expect((await startHub(files)).find(model)).rejects.toThrow(message);
});

it("does not take a model for whole while one of its shards is missing", async () => {
  const { hub, find } = await startHub(files);
  const { send } = hub;
  hub.send = ({ response, path, bytes }) => (path === shards[1] ? response.destroy() : response.end(bytes));
  await expect(find("ann/m:F16")).rejects.toMatchObject({ code: "solver_unavailable" });
  hub.send = send;
  await find("ann/m:F16");
  expect(hub.downloads.map(({ path }) => path)).toEqual([...shards, shards[1]]);
});

it("downloads the default model, and says so", async () => {
  const { hub, find, notices } = await startHub([]);
  hub.files["qwen2.5-1.5b-instruct-q4_k_m.gguf"] = Buffer.alloc(8e6);
  expect((await find()).name).toBe(defaultModel);
  expect(notices[0]).toMatch(/^Downloading .*8 MB/);
});

it("falls back to the largest stand-in that can be had and fits, and says what the small one is good for", async () => {
  const { find, notices, cacheDir } = await startHub([]);
  const cache = async (model, file) => {
    await mkdir(join(cacheDir, "solvers", model), { recursive: true });
    await writeFile(join(cacheDir, "solvers", model, file), "");
  };
  vi.mocked(availableMemory).mockReturnValue(8e9);
  await expect(find()).rejects.toThrow(`Could not download the solver model ${fallbackModel}`);
  await cache(fallbackModel, "12fd25f7-q8_0.gguf");
  expect((await find()).name).toBe(fallbackModel);
  expect(notices.at(-1)).toMatch(/Could not download .*1\.7B.*only for a first try/);

  await cache(standInModel, "31b70e2e-q8_0.gguf");
  expect((await find()).name).toBe(standInModel);
  vi.mocked(availableMemory).mockReturnValue(4e9);
  expect((await find()).name).toBe(fallbackModel);
  expect(notices.at(-1)).toMatch(/needs 6(\.0)? GB of free memory.*only for a first try/);
});

it("says how to install node-llama-cpp where it is missing", async () => {
  const solver = new EmbeddedSolver({ ...(await startHub([])).options, device: "cpu" });
  await expect(drive(solver).one(root)).rejects.toThrow(/node-llama-cpp.*npm install.*--solver-url/);
});

it("writes a GGUF file that reads back", async () => {
  const { cacheDir } = await startHub([]);
  const path = join(cacheDir, "tiny.gguf");
  const row = Float32Array.from({ length: 32 }, (_, index) => [-63.5, 10][index] ?? 0);
  const tensors = [
    { name: "matrix", shape: [1, 32], values: async () => row },
    { name: "vector", shape: [1], values: async () => Float32Array.of(1.5) },
  ];
  await writeFile(path, ggufBytes({}, tensors));
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  expect(tensorInfos).toMatchObject([
    { name: "matrix", shape: [32n, 1n], offset: 0n },
    { name: "vector", shape: [1n], offset: 64n },
  ]);
  const data = (await readFile(path)).subarray(Number(tensorDataOffset));
  const half = 0x3800;
  expect([data.readUInt16LE(0), data.readInt8(2), data.readInt8(3), data.readFloatLE(64)]).toEqual([
    half,
    -127,
    20,
    1.5,
  ]);
});
