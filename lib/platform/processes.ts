import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { hostname } from "node:os";
import type { Env } from "./env";

export interface RunningProcess {
  pid: number;
  /** Opaque, and the same for as long as the process runs. */
  start: string;
  startedAt: Date;
  /** Exact on Linux. Elsewhere `ps` has joined them, and they are split at every space. */
  args: string[];
}

/** Where a pid has its meaning. */
export interface Machine {
  host: string;
  namespace: string;
}

export const isLinux = () => process.platform === "linux";

let hardwareId: string | undefined;

/** The processes that we can see are those of one host and one pid namespace. A Mac is one such namespace. */
export function thisMachine(): Machine {
  if (isLinux()) return { host: hostname(), namespace: readlinkSync("/proc/self/ns/pid") };
  hardwareId ??= askHardwareId();
  return { host: hostname(), namespace: hardwareId };
}

/** Empty where the system does not tell. */
function askHardwareId(): string {
  const { stdout } = spawnSync("/usr/sbin/ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"]);
  return /"IOPlatformUUID" = "([\w-]+)"/.exec(String(stdout))?.[1] ?? "";
}

/**
 * Whether a process that was recorded there would be seen from here. A Mac takes its host name from whichever
 * network it is on, so the name tells nothing. A record of a Mac with no id is taken to be of this one.
 */
export const isVisible = (there: Machine, here: Machine): boolean =>
  isLinux()
    ? there.host === here.host && there.namespace === here.namespace
    : there.namespace === here.namespace || there.namespace === "";

export const readProcess = (pid: number): RunningProcess | undefined =>
  isLinux() ? fromProc(pid) : fromPs("-p", String(pid))[0];

/** This user's running processes, of those with the wanted arguments. */
export function findProcesses(wanted: (args: string[]) => boolean): RunningProcess[] {
  if (!isLinux()) return fromPs("-U", String(process.getuid?.())).filter(({ args }) => wanted(args));
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && wanted(argsOf(pid)))
    .flatMap((pid) => fromProc(pid) ?? [])
    .filter(({ pid }) => statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid === process.getuid?.());
}

/** The variables that a process was started with, where the system shows them. Never to be recorded. */
export function environmentOf(pid: number): Env | undefined {
  const entries = readProc(pid, "environ")?.split("\0");
  const variables = entries && Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
  return variables?.HOME ? variables : undefined;
}

/** Linux counts a process's start in hundredths of a second since boot, on every architecture in use. */
const MS_PER_TICK = 10;

function fromProc(pid: number): RunningProcess | undefined {
  const stat = readProc(pid, "stat");
  // The fields follow the program's name, which is in parentheses and may itself hold anything.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ") ?? [];
  const [state, start] = [fields[0], fields[19]];
  if (start === undefined || state === "Z") return undefined;
  return {
    pid,
    start,
    get startedAt() {
      const uptime = Number.parseFloat(readFileSync("/proc/uptime", "utf8")) * 1000;
      return new Date(Date.now() - uptime + Number(start) * MS_PER_TICK);
    },
    args: argsOf(pid),
  };
}

const argsOf = (pid: number) => readProc(pid, "cmdline")?.split("\0").filter(Boolean) ?? [];

function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return undefined; // It has exited, or is not ours to read.
  }
}

function fromPs(...selection: string[]): RunningProcess[] {
  try {
    const env = { LC_ALL: "C", TZ: "UTC" } as unknown as NodeJS.ProcessEnv;
    return parsePs(
      execFileSync("/bin/ps", ["-ww", "-o", "pid=,state=,lstart=,command=", ...selection], { env }),
    );
  } catch (error) {
    // ps exits 1 when nothing matches. Any other failure must not pass for "nobody is running".
    if ((error as { status?: number }).status === 1) return [];
    throw error;
  }
}

export function parsePs(output: Buffer | string): RunningProcess[] {
  const rows = String(output).matchAll(/^ *(\d+) +([^Z ]\S*) +(\w+ +\w+ +\d+ [\d:]+ \d{4}) +(.*)$/gm);
  return Array.from(rows, ([, pid, , start = "", command = ""]) => ({
    pid: Number(pid),
    start: start.replace(/ +/g, " "),
    startedAt: new Date(`${start} UTC`),
    args: command.split(" "),
  }));
}
