import { execFile } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { attempt, textOf } from "./files";

export interface FileUser {
  pid: number;
  command: string;
  /** Real paths: its working directory, its program and its open files. */
  paths: string[];
}

/** For each path that another process uses, and each folder above it, one such process. */
export async function pathsInUse(platform = process.platform): Promise<Map<string, FileUser>> {
  const users = platform === "linux" ? fromProc() : await fromLsof();
  const inUse = new Map<string, FileUser>();
  for (const user of users.filter(({ pid }) => pid !== process.pid)) {
    for (const used of user.paths.filter((path) => path.startsWith("/"))) {
      for (let path = used; !inUse.has(path); path = dirname(path)) inUse.set(path, user);
    }
  }
  return inUse;
}

/** It reads memory, not a disk, so the thread pool would only make it slower. */
function fromProc(): FileUser[] {
  const pids = readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0);
  return pids.map((pid) => {
    const descriptors = attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
    const links = ["cwd", "exe", ...descriptors.map((descriptor) => `fd/${descriptor}`)];
    // A process may exit while we look, and another user's shows us nothing.
    const paths = links.flatMap((link) => attempt(() => readlinkSync(`/proc/${pid}/${link}`)) ?? []);
    return { pid, command: textOf(`/proc/${pid}/comm`)?.trimEnd() ?? "", paths };
  });
}

const LSOF_TIMEOUT_MS = 30_000;

async function fromLsof(): Promise<FileUser[]> {
  const env = { PATH: "/usr/sbin:/usr/bin", LC_ALL: "C" } as unknown as NodeJS.ProcessEnv;
  const options = { env, cwd: "/", maxBuffer: Number.POSITIVE_INFINITY, timeout: LSOF_TIMEOUT_MS };
  const args = ["-n", "-P", "-w", "-F", "pcn", "-u", String(process.getuid?.())];
  const { stdout } = await promisify(execFile)("lsof", args, options).catch(
    (error: { code?: unknown; stdout?: string }) => {
      // It exits 1 when there was anything that it could not look at, and has listed the rest.
      if (error.code === 1 && error.stdout) return { stdout: error.stdout };
      throw error;
    },
  );

  const users: FileUser[] = [];
  for (const line of stdout.split("\n")) {
    const [field, value, user] = [line[0], line.slice(1), users.at(-1)];
    if (field === "p") users.push({ pid: Number(value), command: "", paths: [] });
    if (field === "c" && user) user.command = unescaped(value);
    if (field === "n") user?.paths.push(unescaped(value));
  }
  return users;
}

/** lsof doubles a backslash, and writes each byte outside ASCII as `\xNN`. */
const unescaped = (text: string) =>
  text.replace(/\\\\|(\\x[\da-f]{2})+/g, (escapes) =>
    escapes === "\\\\" ? "\\" : Buffer.from(escapes.replaceAll("\\x", ""), "hex").toString(),
  );
