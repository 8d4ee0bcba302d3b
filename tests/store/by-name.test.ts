import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { availableMemory } from "../../src/core/available-memory.js";
import { packagePath } from "../../src/core/package-path.js";
import { askHub } from "../../src/hub/request.js";
import { Stepwise } from "../../src/library/stepwise.js";
import { readManifest } from "../../src/prm/manifest.js";
import { requireDevice } from "../../src/runtime/device.js";
import { folderOf } from "../../src/store/by-name.js";
import { tryFolder } from "../../src/store/import/check.js";
import { usualSeparator } from "../../src/store/import/presets.js";
import { stepwise } from "../support/cli.js";
import { filesIn, startHub } from "../support/hub.js";
import { never, scratchFolder } from "../support/prm.js";

vi.mock("node:fs/promises", { spy: true });
vi.mock("../../src/core/available-memory.js", { spy: true });
vi.mock("../../src/runtime/device.js", { spy: true });
vi.mock("../../src/store/import/check.js", { spy: true });

/** The name shows its separator, a blank line. */
const NAME = "HuggingFaceH4/Qwen2.5-Math-7B-Instruct-PRM-0.2";
const WEIGHTS = "model.safetensors";
const main = packagePath("dist/cli/main.js");
const source = join(import.meta.dirname, "trl-prm");
const solution = JSON.parse(readFileSync(join(import.meta.dirname, "solution.json"), "utf8"));
const trained = JSON.parse(readFileSync(join(source, "scores.json"), "utf8"));
const published = filesIn(source);
const withConfig = (changes) => ({
  "config.json": JSON.stringify({ ...JSON.parse(String(published["config.json"])), ...changes }),
});

async function setUp(changes = {}) {
  // The trial starts a process, and most of these tests are about what comes before it.
  vi.mocked(tryFolder).mockResolvedValue();
  const [hub, cacheDir, notices] = [await startHub({ ...published, ...changes }), scratchFolder(), []];
  const options = { cacheDir, device: "cpu", threads: 1, notify: (notice) => notices.push(notice) };
  const flags = ["--device", "cpu", "--threads", "1", "--cache-dir", cacheDir, "--json"];
  return {
    hub,
    cacheDir,
    notices,
    find: (name = NAME) => folderOf(name, options, never),
    verify: ["verify", solution.problem, solution.steps[0], ...flags],
    converted: () => readdirSync(join(cacheDir, "prms")),
    offsets: () => hub.downloads.filter(({ path }) => path === WEIGHTS).map(({ from }) => from),
  };
}

test("the library serves a name as it was trained, and asks the hub nothing at its second start", async () => {
  const { hub, cacheDir } = await setUp();
  for (const start of [1, 2]) {
    hub.requests.length = 0;
    const library = await Stepwise.open({ prm: NAME, cacheDir, device: "cpu", threads: 1 });
    const { steps } = await library.verify({ ...solution, raw: true }).finally(() => library.close());
    expect(steps.map(({ score }) => score)).toEqual(trained.map((score) => expect.closeTo(score, 1)));
    expect(hub.requests.length > 0).toBe(start === 1);
  }
});

test("two commands that start together convert once, with only Node on the PATH", async () => {
  const { verify, offsets, converted } = await setUp();
  const runs = await Promise.all(
    [
      ["--prm", NAME],
      ["--prms", `{mine: {model: ${NAME}}}`],
    ].map((choice) => stepwise([...verify, ...choice], { env: { PATH: scratchFolder() } })),
  );
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(runs.filter(({ stderr }) => stderr.includes("Converted"))).toHaveLength(1);
  expect([offsets(), converted().length]).toEqual([[0], 1]);
});

test("a name stays at the commit that it was converted from, and another may be asked for", async () => {
  const { hub, find, offsets } = await setUp();
  const [first, commit] = [await find(), hub.commit];
  hub.commit = "d".repeat(40);
  expect((await readManifest(await find())).training).toMatchObject({
    imported: `${NAME}@${commit}`,
    dtype: "int8",
  });
  const second = await find(`${NAME}@${hub.commit}`);
  expect(second).not.toBe(first);
  expect((await readManifest(second)).training.imported).toBe(`${NAME}@${hub.commit}`);
  expect(offsets(), "the weights are the same").toEqual([0]);
  await expect(find(`${NAME}@v2`)).rejects.toThrow(/revision v2 \(the hub answered 404\)/);
  await expect(find(`${NAME}@../../x`)).rejects.toThrow("is not a branch, tag or commit");
});

test("a GPU that is not there is found out before the download", async () => {
  const { cacheDir, offsets } = await setUp();
  await expect(folderOf(NAME, { cacheDir, device: "cuda:99", notify: () => {} }, never)).rejects.toThrow(
    /cuda:99.*--device cpu/s,
  );
  expect(offsets()).toEqual([]);
});

test("for CUDA it is stored as float16, beside the int8 one", async () => {
  const { cacheDir, find } = await setUp();
  vi.mocked(requireDevice).mockResolvedValueOnce();
  const folders = [
    await folderOf(NAME, { cacheDir, device: "cuda:1", notify: () => {} }, never),
    await find(),
  ];
  const manifests = await Promise.all(folders.map(readManifest));
  expect(manifests.map(({ training }) => training.dtype)).toEqual(["float16", "int8"]);
});

test("offline, it converts what the hub's standard cache holds", async () => {
  const { hub, find } = await setUp();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(find()).rejects.toThrow("HF_HUB_OFFLINE is set");
  const root = join(hub.home, "hub", `models--${NAME.replace("/", "--")}`);
  cpSync(source, join(root, "snapshots", hub.commit), { recursive: true });
  mkdirSync(join(root, "refs"));
  writeFileSync(join(root, "refs/main"), hub.commit);
  expect((await readManifest(await find())).training.imported).toBe(`${NAME}@${hub.commit}`);
  expect(hub.requests).toEqual([]);
});

test("a folder of published weights is converted once, and again when it changes", async () => {
  const { find, notices } = await setUp();
  const folder = scratchFolder();
  cpSync(source, folder, { recursive: true });
  const first = await find(folder);
  notices.length = 0;
  expect([await find(folder), await find(first), notices]).toEqual([first, first, []]);
  writeFileSync(join(folder, WEIGHTS), published[WEIGHTS].subarray(0, -100));
  await expect(find(folder)).rejects.toThrow(/model.safetensors is damaged \(it is cut short\)/);
});

test("a download that breaks goes on from where it stopped, at once or at the next start", async () => {
  const { hub, find, offsets, converted } = await setUp();
  // A break discards what has not been read, so it waits until the bytes are stored.
  const blobs = join(hub.home, "hub", `models--${NAME.replace("/", "--")}`, "blobs");
  const stored = () =>
    readFileSync(
      join(
        blobs,
        readdirSync(blobs).find((name) => name.endsWith(".part")),
      ),
    ).length;
  hub.send = async ({ response, path, bytes }) => {
    const tries = offsets().length;
    if (path !== WEIGHTS || tries > 3) return response.end(bytes);
    if (tries === 3) return response.writeHead(503).end();
    response.write(bytes.subarray(0, 1000));
    await vi.waitFor(() => expect(stored()).toBe(1000 * tries), 30_000);
    response.destroy();
  };
  await expect(find()).rejects.toThrow(/Could not download .*model.safetensors.*503/);
  expect(converted()).toEqual([]);
  await find();
  expect(offsets()).toEqual([0, 1000, 2000, 2000]);
});

test.each(["config.json", WEIGHTS])("a %s that arrives changed is not kept", async (damaged) => {
  const { hub, find, converted } = await setUp();
  const { send } = hub;
  hub.send = ({ response, path, bytes }) => response.end(path === damaged ? bytes.reverse() : bytes);
  await expect(find()).rejects.toThrow(`${damaged} arrived damaged`);
  expect(converted()).toEqual([]);
  hub.send = send;
  await find();
});

test("a gated model asks for HF_TOKEN, and opens with it", async () => {
  const { hub, find, converted } = await setUp();
  hub.send = ({ request, response, bytes }) =>
    request.headers.authorization === "Bearer hf_mine"
      ? response.end(bytes)
      : response.writeHead(401, { "x-error-code": "GatedRepo" }).end();
  await expect(find()).rejects.toThrow(/it is gated: accept its terms.*HF_TOKEN/);
  expect(converted()).toEqual([]);
  vi.stubEnv("HF_TOKEN", "hf_mine");
  await find();
});

test("the token goes to the hub alone, wherever a download or a listing leads", async () => {
  const [other, { hub, find }, tokens] = [await startHub(published), await setUp(), []];
  vi.stubEnv("HF_TOKEN", "hf_mine");
  other.send = ({ request, response, bytes }) => {
    tokens.push(request.headers.authorization);
    response.end(bytes);
  };
  hub.send = ({ request, response }) => response.writeHead(302, { location: other.url + request.url }).end();
  await find();
  await askHub(`${other.url}/${NAME}/resolve/${other.commit}/config.json`, never);
  expect(new Set(tokens)).toEqual(new Set([undefined]));
});

test("a shard that was published cut short is named", async () => {
  const { find, converted } = await setUp({ [WEIGHTS]: published[WEIGHTS].subarray(0, -1) });
  await expect(find()).rejects.toThrow(/model.safetensors is damaged \(it is cut short\)/);
  expect(converted()).toEqual([]);
});

test.each([
  [withConfig({ model_type: "mixtral" }), /is a mixtral model. Use one of: llama, /],
  [withConfig({ quantization_config: { bits: 4 } }), /is quantised/],
  [withConfig({ rope_parameters: { rope_type: "dynamic", factor: 2 } }), /no prefix can be cached/],
  [withConfig({ architectures: ["LlamaModel"] }), /No preset is known.*`stepwise import`/],
  [{ "tokenizer.json": "{}" }, /cannot be read.*--tokenizer/],
  [{ [`${WEIGHTS}.index.json`]: '{"weight_map": {"a": "../b"}}' }, /outside the model's folder/],
])("what cannot be served is refused before its weights are downloaded: %#", async (changes, message) => {
  const { find, offsets, converted } = await setUp(changes);
  await expect(find()).rejects.toThrow(message);
  expect([offsets(), converted()]).toEqual([[], []]);
});

test("a model with no tokenizer.json may take another's", async () => {
  const { hub, find } = await setUp();
  delete hub.files["tokenizer.json"];
  await expect(find()).rejects.toThrow(/has no tokenizer.json. Give --tokenizer/);
  const flags = ["--tokenizer", source, "--out", scratchFolder(), "--device", "cpu", "--threads", "1"];
  expect(await stepwise(["import", NAME, ...flags])).toMatchObject({ code: 0 });
});

test("memory and disk space are checked before the weights are downloaded", async () => {
  const { find, offsets } = await setUp();
  vi.mocked(availableMemory).mockReturnValueOnce(1000);
  await expect(find()).rejects.toThrow(/needs about .* of memory as int8/);
  vi.mocked(statfs).mockResolvedValueOnce({ blocks: 9, bavail: 1, bsize: 512 } as never);
  await expect(find()).rejects.toThrow(/needs about .* of disk space/);
  expect(offsets()).toEqual([]);
});

test.each(["download", "conversion"])("a disk that fills in the %s leaves no model", async (stage) => {
  const { verify, converted } = await setUp();
  const limited = ["-c", 'ulimit -f 40 && exec "$@"', "sh", process.execPath, main, ...verify];
  await expect(
    promisify(execFile)("sh", [...limited, "--prm", stage === "download" ? NAME : source]),
  ).rejects.toMatchObject({
    stderr: expect.stringMatching(/\nerror: The disk refused a file as too large/),
  });
  expect(converted()).toEqual([]);
});

test.each(["SIGINT", "SIGKILL"] as const)(
  "after %s in mid-conversion, the next start makes a whole model",
  async (signal) => {
    const { verify, cacheDir, converted, find, offsets } = await setUp();
    const child = spawn(process.execPath, [main, ...verify, "--prm", NAME]);
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stderr.on("data", (text) => text.includes("Scoring a sample") && child.kill(signal));
    await once(child, "exit");

    const left = converted().map((name) => join(cacheDir, "prms", name));
    expect(left).toHaveLength(signal === "SIGKILL" ? 2 : 0);
    for (const path of left) {
      expect(existsSync(join(path, "manifest.json"))).toBe(false);
      // So that the test need not wait for the lock to fall silent.
      utimesSync(path, 0, 0);
    }
    vi.mocked(tryFolder).mockReset();
    expect(readdirSync(await find())).not.toContain(".staging");
    expect(offsets()).toEqual([0]);
  },
);

test("HuggingFaceH4's PRMs were trained with a blank line after each step", () => {
  const names = [NAME, NAME.replace("7B", "1.5B"), "trl-lib/Qwen2-0.5B-Reward-Math-Sheperd"];
  expect(names.map(usualSeparator)).toEqual(["\n\n", "\n\n", "\n"]);
});
