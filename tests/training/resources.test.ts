import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { availableMemory } from "../../src/core/available-memory.js";
import { diskShortage, requireDisk } from "../../src/core/disk.js";
import { languageModelParameters, networkSize } from "../../src/training/resources/model-size.js";
import { requireResources } from "../../src/training/resources/require-resources.js";
import { bundledManifest, scratchFile, scratchFolder } from "../support/prm.js";
import { TINY_PRM, tinyManifest } from "../support/tiny-prm.js";

function tree(files) {
  const root = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

function fits(changes, available, hasGpu = false) {
  const job = { base: TINY_PRM, out: scratchFolder(), data: [], gateData: [], generator: "edits" };
  return requireResources(
    { ...job, device: "cpu", notify: () => {}, ...changes },
    { ...tinyManifest, evidence: bundledManifest.evidence },
    available,
    hasGpu,
  );
}

test("the default run fits in 1.5 GB, and is refused in 1 GB", async () => {
  await expect(fits({}, 1.5e9)).resolves.toBeUndefined();
  await expect(fits({}, 1e9)).rejects.toThrow(/needs about .* only 1\.0 GB is free\. To train, free/);
});

test("`auto` is counted as CUDA where there is a GPU, and PyTorch runs", async () => {
  await expect(fits({ device: "auto" }, 1.5e9, true)).resolves.toBeUndefined();
  await expect(fits({ device: "auto", trainLayers: 1 }, 3e9)).resolves.toBeUndefined();
  await expect(fits({ device: "auto", trainLayers: 1 }, 3e9, true)).rejects.toThrow(/needs about 3\.\d GB/);
});

test("a refusal names what is too large", async () => {
  const large = scratchFile("large.jsonl", "");
  truncateSync(large, 1e9);
  const config = { hidden_size: 3584, intermediate_size: 18944 };
  const base = tree({
    "config.json": JSON.stringify({ ...config, num_hidden_layers: 28, vocab_size: 152064 }),
    "model.onnx.data": "",
  });
  truncateSync(join(base, "model.onnx.data"), 4e9);

  await expect(fits({ generator: "someone/Maths-7B" }, 8e9)).rejects.toThrow(
    /To train, use a smaller generator/,
  );
  await expect(fits({ data: [large] }, 4e9)).rejects.toThrow(/To train, give less data/);
  await expect(fits({ base, trainLayers: 2 }, 70e9)).rejects.toThrow(/To train, train fewer layers/);
  await expect(fits({ base, trainLayers: 0 }, 70e9)).resolves.toBeUndefined();
  // The gate loads the network even where no layer learns.
  await expect(fits({ base, trainLayers: 0 }, 5e9)).rejects.toThrow(/To train, free/);
  await expect(fits({ base, trainLayers: 0 }, 6e9)).resolves.toBeUndefined();
});

test("a model's size comes from its config, its weights or its name", async () => {
  const folder = tree({ "model.safetensors": "x".repeat(800), "config.json": "{}" });

  const exact = 2 * (3 * 32 * 32 + 3 * 32 * 32) + 334 * 32;
  expect((await networkSize(TINY_PRM)).whole / exact).toSatisfy((ratio) => ratio >= 1 && ratio < 1.1);
  expect(await languageModelParameters(folder)).toBe(400);
  expect(await languageModelParameters("someone/Maths2.5-1.5B-Instruct-1M")).toBe(1.5e9);
  expect(await languageModelParameters("someone/Experts-8x7B")).toBe(56e9);
  expect(await languageModelParameters("someone/plain-4bit")).toBe(0);
});

test.each([
  ["no limit", { "proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n" }, 1_024_000],
  [
    "a parent's limit, under cgroup v2",
    {
      "proc/self/cgroup": "0::/pod/box\n",
      "sys/fs/cgroup/pod/box/memory.max": "max\n",
      "sys/fs/cgroup/pod/memory.max": "9000\n",
      "sys/fs/cgroup/pod/memory.current": "8000\n",
      "sys/fs/cgroup/pod/memory.stat": "anon 5000\ninactive_file 2000\nactive_file 1000\n",
    },
    4_000,
  ],
  [
    "a container's limit, under cgroup v1",
    {
      "proc/self/cgroup": "5:cpu:/\n4:memory:/docker/box\n",
      "sys/fs/cgroup/memory/memory.limit_in_bytes": "9000\n",
      "sys/fs/cgroup/memory/memory.usage_in_bytes": "8000\n",
      "sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 2000\n",
    },
    3_000,
  ],
])("available memory counts the file cache as free: %s", (_, files, bytes) => {
  expect(availableMemory(tree({ "proc/meminfo": "MemFree: 5 kB\nMemAvailable:  1000 kB\n", ...files }))).toBe(
    bytes,
  );
});

test("a lack of disk space is refused, or named when it strikes", async () => {
  const wrapped = new Error("Cannot write", { cause: new Error("EFBIG: file too large, write") });

  await expect(requireDisk(scratchFolder(), 1e30, "The run")).rejects.toThrow(
    /The run needs .* of disk space/,
  );
  expect(diskShortage(new Error("OSError: [Errno 28] No space left on device"))?.message).toMatch(
    /disk is full/,
  );
  expect(diskShortage(new Error("OSError: [Errno 122] Disk quota exceeded"))?.message).toMatch(/quota/);
  expect(diskShortage(wrapped)?.message).toMatch(/too large/);
  expect(diskShortage(new Error("API quota exceeded"))).toBeUndefined();
});
