// The entry point of the process that looks for a GPU. onnxruntime does not say which adapter WebGPU took, so it is
// judged by its speed, which rules out a weak GPU as well as a software one.
import { availableParallelism } from "node:os";
import { env, InferenceSession, Tensor } from "onnxruntime-node";
import { messageOf } from "../core/errors.js";
import { GraphWriter } from "./build/graph-writer.js";
import type { Placement } from "./device.js";
import { integers } from "./pack-tensors.js";

/** The CPU multiplies an int8 model in integers, at about twice the speed that is timed here. */
const LEAST_GAIN = 2;
/** A pack is too small to keep more cores busy. */
const MOST_CORES = 16;
const SIZES = [64, 128, 256, 512, 1024, 2048, 4096];
/** Long enough to hide the fixed cost of a call. */
const ENOUGH_MS = 20;
/** The first call at each size may compile a kernel. */
const TRIES = 3;

env.logLevel = "fatal";

/** Squares a matrix of any size. Only one number goes to the device, and one comes back. */
function open(device: string): Promise<InferenceSession> {
  const [name = "", deviceId] = device.split(":");
  const provider = deviceId ? { name, deviceId: Number(deviceId) } : name;
  const graph = new GraphWriter();
  const matrix = graph.op("Expand", [graph.input("value"), graph.input("shape", "int64")]);
  graph.output("corner", graph.op("Slice", [graph.op("MatMul", [matrix, matrix]), [0, 0], [1, 1]]));
  const options = { executionProviders: [provider], intraOpNumThreads: 1, logSeverityLevel: 4 } as const;
  return InferenceSession.create(graph.model(), options);
}

async function square(session: InferenceSession, size: number): Promise<void> {
  await session.run({ value: new Tensor(Float32Array.of(1), [1]), shape: integers([size, size]) });
}

/** Multiply-adds a millisecond. The matrix grows until it takes a while, so a slow device is soon done with. */
async function speedOf(session: InferenceSession, clock: () => number): Promise<number> {
  let speed = 0;
  for (const size of SIZES) {
    let ms = Number.POSITIVE_INFINITY;
    for (let tried = 0; tried < TRIES; tried++) {
      const started = clock();
      await square(session, size);
      ms = Math.min(ms, clock() - started);
    }
    speed = size ** 3 / ms;
    if (ms > ENOUGH_MS) break;
  }
  return speed;
}

/** Unlike the wall's clock, it stops while another program has the core, so a busy CPU does not look slow. */
function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** CUDA finds some of its libraries missing only when it first multiplies. */
function tried(device: string): Promise<Placement> {
  return open(device)
    .then((session) => square(session, 64))
    .then(
      () => ({ device }),
      (error) => ({ device: "cpu", fallback: messageOf(error) }),
    );
}

async function place(): Promise<Placement> {
  // CUDA has no software device.
  const cuda = await tried("cuda:0");
  if (!cuda.fallback) return cuda;

  const webGpu = await open("webgpu").catch(() => undefined);
  if (!webGpu) return { device: "cpu", fallback: "Neither CUDA nor WebGPU finds a GPU" };
  const cpu = (await speedOf(await open("cpu"), cpuTime)) * Math.min(availableParallelism(), MOST_CORES);
  const gain = (await speedOf(webGpu, () => performance.now())) / cpu;
  if (gain >= LEAST_GAIN) return { device: "webgpu" };
  return {
    device: "cpu",
    fallback: `WebGPU's adapter multiplies at only ${gain.toPrecision(2)} times the CPU's speed`,
  };
}

const [, , named] = process.argv;
console.log(JSON.stringify(await (named ? tried(named) : place())));
