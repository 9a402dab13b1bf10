import { unique } from "@/domain/collections";
import {
  COUNTER,
  fieldName,
  isNamedLikeState,
  OWNER,
  PROMPT,
  STARTED,
  stateFolders,
} from "@/lib/claude/loops/state-shapes";
import type { Client } from "./client";

const START = { length: 32_768 };

async function pathsIn($: Client, folder: string, pattern = /./): Promise<string[]> {
  const entries = await $.fs.list(folder).catch(() => []);
  return entries.flatMap(({ name }) => (pattern.test(name) ? `${folder}/${name}` : []));
}

async function pathsInAll($: Client, folders: string[], pattern?: RegExp): Promise<string[]> {
  return (await Promise.all(folders.map((folder) => pathsIn($, folder, pattern)))).flat();
}

function startOf($: Client, path: string): Promise<string> {
  return $.fs.read(path, START).catch(() => "");
}

/** The state files in these folders at which some session is having its turn. Its hook may have removed one. */
export async function loopsInUse($: Client, home: string, folders: string[]): Promise<string[]> {
  const turns = await Promise.all((await pathsIn($, `${home}/guard/turns`)).map((turn) => startOf($, turn)));
  return turns
    .flatMap((turn) => turn.split("\n")[1] ?? [])
    .filter((path) => folders.some((folder) => path.startsWith(`${folder}/`)));
}

/** The files in these folders that look like the state of a loop with no owner. It starts no process. */
export async function ownerlessLoops($: Client, folders: string[]): Promise<string[]> {
  const top = await pathsInAll($, folders);
  const named = (pattern: RegExp) => top.filter((path) => pattern.test(path.replace(/.*\//, "")));
  const dots = named(stateFolders.dot);
  const inClaude = await pathsInAll($, named(/^\.claude$/), stateFolders.inClaude);
  const stateDirs = dots.map((dot) => `${dot}/state`);
  const paths = unique([
    ...named(/\.state\.md$/),
    ...[...dots, ...(await pathsInAll($, [...dots, ...inClaude]))].filter(isNamedLikeState),
    ...(await pathsInAll($, stateDirs, /\.(?:md|json)$/)),
  ]).filter((path) => !NEVER_OWNERLESS.test(path));

  const texts = await Promise.all(paths.map((path) => startOf($, path)));
  return paths.filter((path, index) => looksOwnerless(path, texts[index] ?? ""));
}

const NEVER_OWNERLESS =
  /\/(?:settings\.local\.json|hookscope-loop\.[^/]*|[^/]*-[\da-f]{4}-[\da-f]{12}[^/]*)$/;

/** A field of front matter or of JSON, with the start of its value. */
const FIELD = /(?:^[ \t]*|")([\w-]+)"?[ \t]*:[ \t]*["']?([^"'\s,}]*)/gm;

/** The referee has the last word, but this must pass over a plugin's settings and counters: it runs at every Stop. */
function looksOwnerless(path: string, text: string): boolean {
  const [, head = text, body = ""] = /^\s*---\s*\n(.*?)\n---(.*)/s.exec(text) ?? [];
  const fields = Array.from(head.matchAll(FIELD), ([, key = "", value = ""]) => ({ key, value }));
  const has = (names: RegExp, form = /^(?!null$)./) =>
    fields.some(({ key, value }) => names.test(fieldName(key)) && form.test(value));

  // Some hooks that keep Markdown take no notice of `active`.
  const isOff = path.endsWith(".json") && has(/^active$/, /^false$/);
  const hasPrompt = has(PROMPT) || body.trim() !== "" || (path.endsWith(".md") && head === text);
  const runs = has(COUNTER, /^\d+$/) || (has(STARTED) && has(/^active$/)) || /loop[^/]*$/.test(path);
  return text.trim() !== "" && hasPrompt && runs && !isOff && !has(OWNER);
}
