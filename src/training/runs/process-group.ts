/** Ends a process that was started detached, and all that it started. */
export function killGroup(pid: number): void {
  try {
    // Windows has no groups. There, the trainer ends when its input closes.
    process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch {
    // They have all ended.
  }
}
