import { dirname, extname, join, parse, resolve } from "node:path";
import { memoized, unique } from "@/domain/collections";
import type { FileTrace } from "@/domain/findings/origin";
import type { HookDefinition } from "@/domain/hooks/hook";
import { shortPluginName } from "@/domain/hooks/name";
import type { HookRun } from "@/domain/hooks/run";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import type { Session } from "@/domain/sessions/session";
import { sourcesOf, withImports } from "@/lib/claude/hook-code/sources";
import { isClientsOwn } from "@/lib/claude/own-files";
import { isPersonal, isStateFile } from "@/lib/findings/analysis/origin/files";
import { isSecretFile } from "@/lib/ingest/redact/secret-files";
import type { Env } from "@/lib/platform/env";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";

export interface NearFile extends Pick<FileTrace, "path" | "writtenAt" | "bornAt" | "isRead"> {
  bytes: number;
  text(): string;
}

const MAX_BYTES = 64_000;
const MAX_ENTRIES = 400;
const MAX_STATE_FILES = 20;
const MAX_DOCUMENTS = 12;

/** Folders of the client, of version control and of build tools. */
const NO_STATE =
  /^(?:\.(?:git|hg|svn|venv|next|nuxt|cache|turbo|yarn|gradle|tox|\w+_cache)|node_modules|worktrees|projects|plugins|skills|commands|agents|file-history|shell-snapshots|session-env|backups|debug|statsig|telemetry|paste-cache|ide|hookscope)$/;

/** A script may put a path together from pieces, in any language, so each name on the way is looked for by itself. */
const NAME = /[\p{L}\p{N}_.-]+/gu;
const MAX_DEPTH = 4;
const MAX_FOLDERS = 20;
/** What comes before a hash or a date in a file's name. */
const PREFIX = /^.{4,}[-_.]$/;

/** A safety hook also spells the paths that it guards, and opens none. */
const READS =
  /\s-[efsrd] +["$.~/\w]|\b(?:cat|head|tail|source|jq [^\n|]*) +["']?[$.~/]|[^<]< *["$]|exists|is_?file|read_?(?:file|text)|\b(?:open|load|stat|access)(?:Sync)?\(/i;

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

/** The files under a root whose way the code spells, and those that lie beside them or begin as it says. */
function filesSpelt(root: string, names: ReadonlySet<string>, list: typeof entriesOf) {
  const prefixes = [...names].filter((name) => PREFIX.test(name));
  const found = { read: [] as string[], beside: [] as string[] };
  const folders = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of list(folder)) {
      const { name } = entry;
      const isSpelt = names.has(name) || (names.has(parse(name).name) && names.has(extname(name)));
      if (!isSpelt && depth === 0 && !prefixes.some((prefix) => name.startsWith(prefix))) continue;
      const path = join(folder, name);
      if (!entry.isDirectory()) found[isSpelt ? "read" : "beside"].push(path);
      else if (isSpelt && depth < MAX_DEPTH && folders.length < MAX_FOLDERS && name !== "node_modules")
        folders.push({ folder: path, depth: depth + 1 });
    }
  }
  return { read: found.read, beside: found.beside.slice(-MAX_ENTRIES / 2) };
}

function look(path: string): Omit<NearFile, "isRead"> | undefined {
  const stats = isSecretFile(path) ? undefined : statOf(path);
  if (!stats?.isFile()) return undefined;
  let text: string | undefined;
  return {
    path,
    writtenAt: Math.floor(stats.mtimeMs),
    bornAt: Math.floor(stats.birthtimeMs) || null,
    bytes: stats.size,
    text() {
      text ??= (stats.size <= MAX_BYTES && textOf(path)) || "";
      return text;
    },
  };
}

/**
 * Returns a function that gives a hook's code, and the files which it may have read. It looks at each folder and
 * file once.
 */
export function filesNearHooks({ HOME: home, TMPDIR }: Env) {
  const [lookAt, list] = [memoized(look), memoized(entriesOf)];
  const inProject = memoized((root: string) =>
    filesUnder(root, (name, depth) => (depth === 0 ? name.startsWith(".") : depth < 4)),
  );
  const inConfig = memoized((root: string) => filesUnder(root, (_, depth) => depth < 2));
  const newest = (paths: string[], count: number) =>
    unique(paths)
      .flatMap((path) => lookAt(path) ?? [])
      .sort((a, b) => b.writtenAt - a.writtenAt)
      .slice(0, count);

  return (
    { project, worktree, transcript }: Pick<Session, "project" | "worktree" | "transcript">,
    { cwd, stateBefore = [] }: HookRun,
    hooks: readonly HookDefinition[],
    named: readonly string[],
  ): { code: string; files: NearFile[] } => {
    const roots = unique([project, cwd, worktree].flatMap((folder) => folder ?? []));
    const sources = hooks.flatMap((hook) => sourcesOf(hook, { project: project ?? undefined, home }).sources);
    const code = withImports(sources)
      .map(({ text }) => text)
      .join("\n");
    const configs = [configDirOfTranscript(transcript) ?? []].flat();
    const isState = (path: string) => isStateFile(path, worktree) && !isClientsOwn(path, configs);

    const names = new Set(code.match(NAME));
    const pluginData = code.includes("CLAUDE_PLUGIN_DATA")
      ? configs.flatMap((config) => dataFoldersOf(config, hooks, list))
      : [];
    const places = [...roots, ...configs, ...pluginData, home, TMPDIR, "/tmp"];
    const spelt = unique(places.flatMap((place) => (place ? resolve(place) : []))).map((root) =>
      filesSpelt(root, names, list),
    );
    const read = spelt
      .flatMap(({ read }) => read)
      .filter((path) => !isClientsOwn(path, configs) && !isPersonal(path));
    const found = [
      ...roots.flatMap(inProject),
      ...configs.flatMap(inConfig),
      ...spelt.flatMap(({ beside }) => beside),
    ];

    const isDocument = (path: string) => /\.(?:md|txt)$/.test(path) && roots.includes(dirname(path));
    const certain = [
      ...named.flatMap((name) => roots.map((root) => resolve(root, name))),
      ...roots.map((root) => join(root, "CLAUDE.md")),
      ...stateBefore.map(({ path }) => path),
      ...sources.flatMap(({ path }) => path ?? []),
    ];
    const files = unique([
      ...newest(certain, Infinity),
      ...newest(read, MAX_STATE_FILES),
      ...newest(found.filter(isState), MAX_STATE_FILES),
      ...newest(found.filter(isDocument), MAX_DOCUMENTS),
    ]);
    const readsFiles = READS.test(code);
    return {
      code,
      files: files.map((file) => ({ ...file, isRead: readsFiles && read.includes(file.path) })),
    };
  };
}

/** The client names such a folder after the plugin and its marketplace. */
function dataFoldersOf(config: string, hooks: readonly HookDefinition[], list: typeof entriesOf): string[] {
  const folder = join(config, "plugins", "data");
  return list(folder)
    .filter(({ name }) => hooks.some(({ plugin }) => plugin && name.startsWith(shortPluginName(plugin.name))))
    .map(({ name }) => join(folder, name));
}
