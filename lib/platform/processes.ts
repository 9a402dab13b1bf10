import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { hostname } from "node:os";
import type { ProcessIdentity } from "@/domain/sessions/process";
import type { Env } from "./env";
import { statOf } from "./files";

export interface RunningProcess {
  pid: number;
  /** Opaque, and the same for as long as the process runs. */
  start: string;
  startedAt: Date;
  args: string[];
}

type Vantage = Pick<ProcessIdentity, "host" | "namespace">;

const isLinux = () => process.platform === "linux";

let hardwareId: string | undefined;

/** The processes that we can see are those of one host and one pid namespace. A Mac is one such namespace. */
export function thisMachine(): Vantage {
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
export const isInSight = (there: Vantage, here: Vantage): boolean =>
  isLinux()
    ? there.host === here.host && there.namespace === here.namespace
    : there.namespace === here.namespace || there.namespace === "";

/** The same for the `pidDomain` of a client's registration: its platform and, on Linux, its pid namespace. */
export const isOwnPidDomain = (pidDomain: string, here: Vantage): boolean =>
  isLinux() ? pidDomain.endsWith(here.namespace) : /^(darwin|macos|$)/.test(pidDomain);

export const readProcess = (pid: number): RunningProcess | undefined =>
  isLinux() ? fromProc(pid) : fromPs("-p", String(pid))[0];

/** This user's running Claude Code clients. */
export function runningClients(): RunningProcess[] {
  if (!isLinux()) return fromPs("-U", String(process.getuid?.())).filter(isClient);
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && isClient({ args: argsOf(pid) }))
    .flatMap((pid) => fromProc(pid) ?? [])
    .filter(({ pid }) => statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid === process.getuid?.());
}

/** The variables that a process was started with, where the system shows them. Never to be recorded. */
export function environmentOf(pid: number): Env | undefined {
  const entries = readProc(pid, "environ")?.split("\0");
  const variables = entries && Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
  return variables?.HOME ? variables : undefined;
}

/**
 * The client that is running a hook, given the parent of the hook's shell. That parent is trusted over
 * `CLAUDE_PID`, which a client too old to set it may have inherited from the client that started it.
 */
export function hookClient(env: Env, shellParent: number): ProcessIdentity | undefined {
  const parent = readProcess(shellParent);
  const client =
    (parent && isClient(parent)) || !env.CLAUDE_PID ? parent : readProcess(Number(env.CLAUDE_PID));
  return client && { pid: client.pid, start: client.start, ...thisMachine() };
}

const clientProgram = /(^|\/)claude(\.exe)?$|\/claude\/versions\/[^/]+$|\/claude-code\/cli\.js$/;
const interpreter = /(^|\/)(node|bun|sh|bash|dash)$/;

function isClient({ args: [program = "", ...rest] }: Pick<RunningProcess, "args">): boolean {
  const script = interpreter.test(program) ? rest.find((arg) => !arg.startsWith("-")) : program;
  return clientProgram.test(script ?? "");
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
    args: splitCommand(command),
  }));
}

/** `ps` joins arguments with spaces, which the path of a client, its interpreter or its script may also have. */
function splitCommand(command: string): string[] {
  const words = command.split(" ");
  if (!command.includes("claude")) return words;
  const [program = "", ...rest] = joinPath(words);
  if (!interpreter.test(program)) return [program, ...rest];
  const script = Math.max(
    0,
    rest.findIndex((word) => !word.startsWith("-")),
  );
  return [program, ...rest.slice(0, script), ...joinPath(rest.slice(script))];
}

/** Joins the first words where they spell such a path. It need not exist: an upgrade removes a running client. */
function joinPath(words: readonly string[]): string[] {
  for (let count = 1; count <= words.length; count++) {
    const path = words.slice(0, count).join(" ");
    if (clientProgram.test(path) || interpreter.test(path)) return [path, ...words.slice(count)];
    if (!path.includes("/") || words[count]?.startsWith("/") || statOf(path)?.isFile()) break;
  }
  return [...words];
}
