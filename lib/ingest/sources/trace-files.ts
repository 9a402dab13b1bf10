import { dirname, join, resolve } from "node:path";
import { memoized, unique } from "@/domain/collections";
import type { FileTrace } from "@/domain/findings/origin";
import type { HookDefinition } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import type { Session } from "@/domain/sessions/session";
import { sourcesOf } from "@/lib/claude/hook-code/sources";
import { isStateFile } from "@/lib/findings/analysis/origin/files";
import { isSecretFile } from "@/lib/ingest/redact/secret-files";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";

export interface NearFile extends Pick<FileTrace, "path" | "writtenAt" | "bornAt"> {
  text(): string;
}

const MAX_BYTES = 64_000;
const MAX_ENTRIES = 400;
const MAX_STATE_FILES = 20;
const MAX_DOCUMENTS = 12;

/** Folders of the client, of version control and of build tools. */
const NO_STATE =
  /^(?:\.(?:git|hg|svn|venv|next|nuxt|cache|turbo|yarn|gradle|tox|\w+_cache)|node_modules|worktrees|projects|plugins|skills|commands|agents|file-history|shell-snapshots|session-env|backups|debug|statsig|telemetry|paste-cache|ide|hookscope)$/;

/** A path as scripts spell it: in a hidden folder of the project, in the home folder, or in /tmp. */
const SPELT = /(?:(\$\{?HOME\}?|~)\/|(?=\/tmp\/))([\w./-]+)|(?<![\w/.])(\.\w[\w.-]*\/[\w./-]+)/g;

/** Breadth first, and no further than a bounded number of entries. */
function filesUnder(root: string, enters: (name: string, depth: number) => boolean): string[] {
  const files: string[] = [];
  const folders = [{ folder: root, depth: 0 }];
  let room = MAX_ENTRIES;
  for (const { folder, depth } of folders) {
    if (room <= 0) break;
    const entries = entriesOf(folder).slice(-MAX_ENTRIES / 2);
    room -= entries.length + 1;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isFile()) files.push(path);
      else if (entry.isDirectory() && !NO_STATE.test(entry.name) && enters(entry.name, depth))
        folders.push({ folder: path, depth: depth + 1 });
    }
  }
  return files;
}

function look(path: string): NearFile | undefined {
  const stats = isSecretFile(path) ? undefined : statOf(path);
  if (!stats?.isFile()) return undefined;
  let text: string | undefined;
  return {
    path,
    writtenAt: Math.floor(stats.mtimeMs),
    bornAt: Math.floor(stats.birthtimeMs) || null,
    text() {
      text ??= (stats.size <= MAX_BYTES && textOf(path)) || "";
      return text;
    },
  };
}

/** Returns a function that lists the files which a hook may have read. It looks at each folder and file once. */
export function filesNearHooks(home: string | undefined) {
  const lookAt = memoized(look);
  const inProject = memoized((root: string) =>
    filesUnder(root, (name, depth) => (depth === 0 ? name.startsWith(".") : depth < 4)),
  );
  const inConfig = memoized((root: string) => filesUnder(root, (_, depth) => depth < 2));

  return (
    { project, worktree, transcript }: Pick<Session, "project" | "worktree" | "transcript">,
    { cwd, stateBefore = [] }: HookRun,
    hooks: readonly HookDefinition[],
    names: readonly string[],
  ): NearFile[] => {
    const roots = unique([project, cwd, worktree].flatMap((folder) => folder ?? []));
    const sources = hooks.flatMap((hook) => sourcesOf(hook, { project: project ?? undefined, home }).sources);
    const spelt = sources
      .flatMap(({ text }) => [...text.matchAll(SPELT)])
      .map(([, inHome, path, local = ""]) => resolve((inHome ? home : project) ?? "/", path ?? local));
    const config = configDirOfTranscript(transcript);
    const found = unique([...roots.flatMap(inProject), ...(config ? inConfig(config) : [])]);

    const newest = (paths: string[], count: number) =>
      paths
        .flatMap((path) => lookAt(path) ?? [])
        .sort((a, b) => b.writtenAt - a.writtenAt)
        .slice(0, count);
    const isDocument = (path: string) => /\.(?:md|txt)$/.test(path) && roots.includes(dirname(path));
    const certain = [
      ...names.flatMap((name) => roots.map((root) => resolve(root, name))),
      ...roots.map((root) => join(root, "CLAUDE.md")),
      ...stateBefore.map(({ path }) => path),
      ...sources.flatMap(({ path }) => path ?? []),
      ...spelt,
    ];
    return unique([
      ...newest(certain, Infinity),
      ...newest(
        found.filter((path) => isStateFile(path, worktree)),
        MAX_STATE_FILES,
      ),
      ...newest(found.filter(isDocument), MAX_DOCUMENTS),
    ]);
  };
}
