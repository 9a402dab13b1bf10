import { spawnSync } from "node:child_process";
import { textOf } from "./files";

/** A process and those above it, the nearest first. */
export const lineageOf = (pid: number): number[] => (pid > 0 ? [pid, ...lineageOf(parentOf(pid))] : []);

/** Not a number when the process has gone. */
function parentOf(pid: number): number {
  const parent =
    process.platform === "linux"
      ? /^PPid:\s*(\d+)$/m.exec(textOf(`/proc/${pid}/status`) ?? "")?.[1]
      : spawnSync("/bin/ps", ["-o", "ppid=", "-p", String(pid)], { encoding: "utf8" }).stdout;
  return Number(parent);
}
