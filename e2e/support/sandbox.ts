import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * The one way that a test gets a home, a temp folder and an environment. hookscope edits settings and
 * removes folders, so nothing under test may see the real ones.
 */
export function createSandbox() {
  const root = realpathSync(mkdtempSync("/tmp/hookscope-test-"));
  const home = join(root, "home é");
  const tmp = join(root, "tmp");
  const project = join(root, "shop");
  const claudeDir = join(home, ".claude");
  for (const folder of [claudeDir, tmp, project]) mkdirSync(folder, { recursive: true });

  const env = {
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
    write(path, content, options?) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, options);
      return path;
    },
    /** A drain in the background may still be writing, and `rmSync`'s own retries do not look for new files. */
    remove() {
      for (let tries = 1; existsSync(root); tries++) {
        try {
          rmSync(root, { recursive: true, force: true });
        } catch (error) {
          if (error.code !== "ENOTEMPTY" || tries === 100) throw error;
        }
      }
    },
  };
}
