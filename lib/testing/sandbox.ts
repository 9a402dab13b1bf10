import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  type WriteFileOptions,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "@/domain/errors";

export type Sandbox = ReturnType<typeof createSandbox>;

/** A throwaway home, temp folder and project in `parent`, and an environment that leads nowhere else. */
export function createSandbox(parent: string, names = { home: "home", project: "project" }) {
  const root = realpathSync(mkdtempSync(join(parent, "hookscope-test-")));
  const home = join(root, names.home);
  const tmp = join(root, "tmp");
  const project = join(root, names.project);
  const claudeDir = join(home, ".claude");
  for (const folder of [claudeDir, tmp, project]) mkdirSync(folder, { recursive: true });

  const env: Record<string, string> = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    LANG: "C.UTF-8",
    HOME: home,
    TMPDIR: tmp,
    // On macOS, and in 2.1.17, the client passes over TMPDIR.
    CLAUDE_CODE_TMPDIR: tmp,
    HOOKSCOPE_HOME: join(home, "hookscope data"),
    HOOKSCOPE_SESSIONS_DIR: join(tmp, "claude-sessions"),
    HOOKSCOPE_MANAGED_DIR: join(root, "managed"),
    HOOKSCOPE_CLAUDE: join(root, "no-client"),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    NEXT_TELEMETRY_DISABLED: "1",
  };

  return {
    root,
    home,
    tmp,
    project,
    claudeDir,
    env,
    /** Writes a file, and the folders above it. */
    write(path: string, content: string | Uint8Array, options?: WriteFileOptions): string {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, options);
      return path;
    },
    /** A drain in the background may still be writing, and `rmSync`'s own retries do not look for new files. */
    remove(): void {
      for (let tries = 1; existsSync(root); tries++) {
        try {
          rmSync(root, { recursive: true, force: true });
        } catch (error) {
          if (codeOf(error) !== "ENOTEMPTY" || tries === 100) throw error;
        }
      }
    },
  };
}
