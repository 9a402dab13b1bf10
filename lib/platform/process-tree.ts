import { spawnSync } from "node:child_process";
import { entriesOf, textOf } from "./files";

/** A process and its descendants. */
export function processTree(root: number): number[] {
  const parents = process.platform === "linux" ? parentsFromProc() : parentsFromPs();
  const tree = [root];
  for (const parent of tree) tree.push(...parents.flatMap(([pid, ppid]) => (ppid === parent ? pid : [])));
  return tree;
}

/** A process and those above it, the nearest first. */
export const withAncestors = (pid: number): number[] =>
  pid > 0 ? [pid, ...withAncestors(parentOf(pid))] : [];

/** Not a number when the process has gone. */
function parentOf(pid: number): number {
  const parent =
    process.platform === "linux"
      ? /^PPid:\s*(\d+)$/m.exec(textOf(`/proc/${pid}/status`) ?? "")?.[1]
      : spawnSync("/bin/ps", ["-o", "ppid=", "-p", String(pid)], { encoding: "utf8" }).stdout;
  return Number(parent);
}

type Parentage = [pid: number, ppid: number];

const parentsFromProc = () =>
  entriesOf("/proc")
    .filter(({ name }) => /^\d+$/.test(name))
    .map(({ name }): Parentage => {
      const stat = textOf(`/proc/${name}/stat`) ?? "";
      return [Number(name), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])];
    });

function parentsFromPs(): Parentage[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
  return Array.from(String(stdout).matchAll(/(\d+) +(\d+)/g), ([, pid, ppid]) => [Number(pid), Number(ppid)]);
}

export function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has exited by itself.
    }
  }
}
