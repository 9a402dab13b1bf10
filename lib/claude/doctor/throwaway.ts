import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Env } from "@/lib/platform/env";
import { findProgram } from "./program";

export const LIMIT_SECONDS = 5;

/** What the scripts that launch a client need. With no `npm`, `git` or `security`, it can ask none of them. */
const LAUNCHER_TOOLS = ["sh", "bash", "env", "basename", "dirname", "readlink", "sed", "uname"];

/** Nothing can listen on port 0. */
const NO_PROXY_THERE = "http://127.0.0.1:0";

export interface Run {
  /** Undefined unless it ended well, and in time. */
  output?: string;
  timedOut: boolean;
  /** Where the settings stood. */
  file: string;
}

/** Runs the client in a home of its own, with none of the user's variables and no way to a network. */
export function runInThrowaway(
  program: string,
  argument: string,
  env: Env,
  { isUsers = true, settings = {} } = {},
): Run {
  const root = realpathSync(mkdtempSync(join(env.TMPDIR || tmpdir(), "hookscope-ask-")));
  try {
    const [bin, config, project] = [join(root, "bin"), join(root, "config"), join(root, "project")];
    const file = join(isUsers ? config : join(project, ".claude"), "settings.json");
    // Without a repository of its own, it would read the local settings of one around it.
    for (const folder of [bin, config, join(project, ".git"), dirname(file)]) {
      mkdirSync(folder, { recursive: true });
    }
    writeFileSync(file, JSON.stringify(settings));
    symlinkSync(process.execPath, join(bin, "node"));
    for (const name of LAUNCHER_TOOLS) {
      const tool = findProgram(name, env);
      if (tool) symlinkSync(tool, join(bin, name));
    }

    const proxies = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
    const { status, stdout, signal } = spawnSync(program, [argument], {
      cwd: project,
      env: {
        PATH: bin,
        HOME: root,
        TMPDIR: root,
        CLAUDE_CODE_TMPDIR: root,
        // On macOS it also names the keychain's entry, so the user's is not found.
        CLAUDE_CONFIG_DIR: config,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        NO_COLOR: "1",
        ...Object.fromEntries(proxies.map((name) => [name, NO_PROXY_THERE])),
      } as unknown as NodeJS.ProcessEnv,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      timeout: LIMIT_SECONDS * 1000,
      killSignal: "SIGKILL",
    });
    return { file, timedOut: signal === "SIGKILL", ...(status === 0 && { output: stdout }) };
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
