import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { holdDrains } from "@/cli/console/running";
import { install } from "@/lib/actions/install/install";
import { NEWEST_CLIENT } from "@/lib/claude/versions";
import { updateSettings } from "@/lib/home/settings";
import { placesOf } from "@/lib/runtime/context";

export type World = ReturnType<typeof createWorld>;

/** A home of its own with the recorder installed. It goes when this process exits, and so do its stand-ins. */
export function createWorld() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "hookscope-demo-")));
  const standIns: ChildProcess[] = [];
  function dismissStandIns(): void {
    for (const standIn of standIns) standIn.kill("SIGKILL");
  }
  process.on("exit", () => {
    dismissStandIns();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  });

  // Of the caller's variables only PATH is passed on, for `cat`.
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    TMPDIR: join(root, "tmp"),
    CLAUDE_CODE_TMPDIR: join(root, "tmp"),
    HOOKSCOPE_HOME: join(root, ".hookscope"),
    HOOKSCOPE_SESSIONS_DIR: join(root, "tmp", "claude-sessions"),
    HOOKSCOPE_MANAGED_DIR: join(root, "managed"),
    HOOKSCOPE_CLAUDE: join(root, "bin", "claude-version"),
    HOOKSCOPE_DEMO: "1",
  };
  const places = placesOf(env);
  mkdirSync(env.TMPDIR);
  put(env.HOOKSCOPE_CLAUDE, `#!/bin/sh\necho ${NEWEST_CLIENT}\n`, { mode: 0o755 });
  // A hook that fetches a notice would drain the spool, whose files have yet to be given their times.
  install(places, { scope: "user", project: root, notices: false });
  updateSettings(places.home, () => ({ autoReap: false }));
  // Or each Stop would start a drain, which could take a spool file before it has been backdated.
  holdDrains(places.home);

  return {
    ...places,
    root,
    dismissStandIns,

    /** A process for a session to live in. It waits on a pipe of ours, so it ends even if we are killed. */
    standIn(): ChildProcess {
      const standIn = spawn("cat", {
        env: places.env as NodeJS.ProcessEnv,
        stdio: ["pipe", "ignore", "ignore"],
      });
      standIns.push(standIn);
      return standIn;
    },
  };
}

/** Writes a file, and the folders above it, as if at another time. */
export function put(
  path: string,
  text: string,
  { at, ...how }: { at?: Date; mode?: number; flag?: "a" } = {},
) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, how);
  if (at) utimesSync(path, at, at);
}
