import { readFile } from "node:fs/promises";
import { sum } from "../../src/core/numbers.js";

export interface Footprint {
  readonly cpuSeconds: number;
  /** The sum of each process's own peak. */
  readonly peakMb: number;
}

const TICKS_A_SECOND = 100;

/** What a process and its children have used so far. NaN where the system has no /proc. */
export async function footprintOf(pid: number): Promise<Footprint> {
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  const [stat, status, children] = await Promise.all([
    read("stat"),
    read("status"),
    read(`task/${pid}/children`),
  ]);
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 13);
  const all = [
    {
      cpuSeconds: (Number(user) + Number(system)) / TICKS_A_SECOND,
      peakMb: Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024,
    },
    ...(await Promise.all((children.match(/\d+/g) ?? []).map((child) => footprintOf(Number(child))))),
  ];
  return { cpuSeconds: sum(all.map((each) => each.cpuSeconds)), peakMb: sum(all.map((each) => each.peakMb)) };
}
