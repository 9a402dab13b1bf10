import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { relativeTo } from "@/domain/text/format";
import { findProgram } from "@/lib/claude/doctor/program";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import { copyFile } from "@/lib/testing/copy-project";
import type { RecordedWorld } from "@/lib/testing/recorded-world";
import { filesOf, type Subject } from "./subject";

export type Copy = Awaited<ReturnType<typeof copyInto>>;

/** Settings that would lead the client to a real model or login, or the recorder out of the world. */
const LEADS_OUT =
  /"(?=(?:ANTHROPIC_(?:\w*URL|API_KEY|AUTH_TOKEN|UNIX_SOCKET)|CLAUDE_CODE_(?:USE_\w+|OAUTH_TOKEN|SHELL_PREFIX|TMPDIR|ENABLE_TELEMETRY)|CLAUDE_CONFIG_DIR|HOOKSCOPE_\w+|HOME|TMPDIR|\w+_(?:PROXY|proxy)|apiKeyHelper|awsAuthRefresh|awsCredentialExport|otelHeadersHelper|forceLogin\w+|extraKnownMarketplaces)"\s*:)/g;

/** With untracked files out of `git status`, a hook that reports it tells every session the same. */
const GIT_CONFIG = `[user]
name = hookscope
email = test@hookscope.invalid
[init]
defaultBranch = hookscope-test
[status]
showUntrackedFiles = no
[gc]
auto = 0
`;

/** Copies the subject into the world, whose project becomes a repository with one commit and no remote. */
export async function copyInto(world: RecordedWorld, subject: Subject, env: Env) {
  const root = subject.kind === "plugin" ? join(world.root, "plugin", basename(subject.root)) : world.project;
  const files = new Set(filesOf(subject, env));

  function put(file: string): void {
    const to = join(root, file);
    copyFile(subject.root, root, file);
    if (/^\.claude\/settings(?:\.local)?\.json$/.test(file) && statOf(join(subject.root, file))) {
      rmSync(to, { force: true });
      // Renamed and not removed, so that every hook keeps its line.
      world.write(to, readFileSync(join(subject.root, file), "utf8").replace(LEADS_OUT, '"UNUSED_'));
    }
  }

  for (const file of files) put(file);
  if (subject.kind === "plugin") world.write(join(world.project, "README.md"), "# A throwaway project\n");
  world.write(join(world.home, ".gitconfig"), GIT_CONFIG);
  if (findProgram("git", world.env))
    await world.start("/bin/sh", ["-c", "git init -q && git add -Af && git commit -qnm Start"]).done;

  return {
    root,
    /** Puts a file back as it was first copied. */
    restore(path: string): void {
      const file = relativeTo(root, path);
      if (!files.has(file)) return;
      rmSync(path, { recursive: true, force: true });
      put(file);
    },
    /** Where a path of the world would be for the user. */
    originalOf(path: string): string | undefined {
      if (path.startsWith(`${root}/`)) return join(subject.root, relativeTo(root, path));
      if (env.HOME && path.startsWith(`${world.home}/`)) return join(env.HOME, relativeTo(world.home, path));
    },
    /** Text with the paths that the user knows, since the world's will be gone. */
    forUser: (text: string) =>
      text
        .replaceAll(root, () => subject.root)
        .replaceAll(`${world.project}/`, "")
        .replaceAll(world.home, "~")
        .replaceAll(world.tmp, () => "$TMPDIR"),
  };
}
