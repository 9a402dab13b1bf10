import { join } from "node:path";
import { WITHHELD } from "@/domain/cleanup/retention";
import type { Loop, LoopState } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { hashId } from "@/domain/text/hash";
import { describeFault, isObject, parseJson } from "@/domain/text/json";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";
import { type LoopFormat, loopFormats, ownLoopFormat } from "./formats";
import { parseFrontMatter } from "./front-matter";

export interface LoopFile extends Omit<LoopState, "worktree"> {
  /** As the file gives it, which is to the second. */
  declaredStart?: number;
  startedAt: Date;
  modifiedAt: Date;
}

/** A prompt is typed by a person. Anything larger than this is not a loop's state. */
export const MAX_BYTES = 1_000_000;

/** The loops whose hooks would find their state from this folder. */
export const findLoopFiles = (folder: string): LoopFile[] =>
  loopFormats.flatMap((format) => expand(folder, format.path)).flatMap((path) => readLoopFile(path) ?? []);

export function readLoopFile(path: string): LoopFile | undefined {
  const stat = placeOf(path) && statOf(path);
  if (!stat?.isFile()) return undefined;
  const isTooLarge = stat.size > MAX_BYTES;
  const text = isTooLarge ? "" : textOf(path);
  const file = text === undefined ? undefined : parseLoopFile(path, text, stat.mtime);
  return file && isTooLarge ? { ...file, damage: "it is larger than 1 MB" } : file;
}

/** Undefined if no known format has this path. */
export function parseLoopFile(path: string, text: string, modifiedAt: Date): LoopFile | undefined {
  const place = placeOf(path);
  if (!place) return undefined;

  const { fields, prompt: body, fault } = contentOf(path, text);
  const field = (name: string) => {
    const value = String(fields[name] ?? "").trim();
    return value === "" || value === "null" ? null : value;
  };
  const count = (name?: string) =>
    name && /^\d{1,15}$/.test(field(name) ?? "") ? Number(field(name)) : null;
  const { plugin, counter, task, cue, promise = null } = place.format;
  const prompt = (task && field(task)) ?? body;
  const badCount = [counter, "max_iterations"].find((name) => name && field(name) && count(name) === null);
  // Ours has an id that outlives a claim and an edit. Until it is claimed, its file is named after that.
  const isOwn = isOwnLoop(place.format);
  const ownId = isOwn ? field("loop_id") : null;
  const named = place.owner === ownId ? undefined : place.owner;
  const lacks = isOwn && (prompt ? ["iteration", "max_iterations"].find((name) => !field(name)) : "prompt");
  const flaw = badCount ? `${badCount} is not a whole number` : lacks ? `it has no ${lacks}` : null;

  return {
    loopId: ownId ?? hashId(path, field("started_at"), prompt),
    path,
    folder: place.folder,
    plugin,
    declaredOwner: (isOwn ? named : (field("session_id") ?? named)) ?? null,
    prompt,
    cue: cue ? (field(cue) ?? "") : null,
    active: field("active") !== "false",
    iteration: count(counter),
    maxIterations: count("max_iterations"),
    completionPromise: field("completion_promise") ?? promise,
    damage: fault ?? flaw,
    declaredStart: Date.parse(field("started_at") ?? "") || undefined,
    startedAt: startOf(field("started_at"), modifiedAt, count(counter)),
    modifiedAt,
  };
}

/** Whether a file is this loop's state. One that is too damaged to say is known by its place. */
export function isStateOf(loop: Loop, file?: LoopFile): boolean {
  if (file?.path !== loop.path || file.loopId === loop.id) return file?.loopId === loop.id;
  const isActive = loop.status === "active";
  if (isOwnLoop(file)) return isActive && file.damage !== null;
  return isUnreadable(file) ? isActive : !isUnreadable(loop) && isSameButForLength(loop, file);
}

/** Nothing in it tells which loop it is. So it is with any file, early in its writing. */
export const isUnreadable = ({ damage, prompt, iteration }: Pick<Loop, "damage" | "prompt" | "iteration">) =>
  damage !== null && iteration === null && (prompt === "" || prompt === WITHHELD);

/** The prompt comes last, so a reading that is made too early has only its beginning. */
function isSameButForLength(loop: Loop, file: LoopFile): boolean {
  const { declaredStart, prompt } = file;
  const sinceDeclared = +loop.startedAt - Number(declaredStart);
  const isSameStart = declaredStart
    ? sinceDeclared >= 0 && sinceDeclared < 1000
    : loop.status === "active" && Number(file.iteration) >= Number(loop.iteration);
  const isSamePrompt =
    loop.prompt === WITHHELD
      ? !!declaredStart
      : loop.prompt.startsWith(prompt) || prompt.startsWith(loop.prompt);
  return isSameStart && isSamePrompt && file.declaredOwner === loop.declaredOwner;
}

/** Its plugin has ended the loop and left the file. */
export const isSwitchedOff = ({ active, path }: LoopFile) => !active && !!formatOf(path)?.obeysActive;

interface Content {
  fields: Record<string, unknown>;
  prompt: string;
  fault?: string;
}

export const contentOf = (path: string, text: string): Content =>
  path.endsWith(".json") ? fromJson(text) : fromMarkdown(text);

function fromMarkdown(text: string): Content {
  const matter = parseFrontMatter(text);
  if (!matter) return { fields: {}, prompt: "", fault: "it has no front matter between two --- lines" };
  return { fields: matter.fields, prompt: matter.body };
}

function fromJson(text: string): Content {
  const { value, fault } = parseJson(text);
  if (!isObject(value)) {
    return {
      fields: {},
      prompt: "",
      fault: fault ? `it has ${describeFault(fault)}` : "it is not a JSON object",
    };
  }
  const scalars = Object.entries(value).filter(([, field]) => typeof field !== "object");
  const fields = Object.fromEntries(scalars);
  return { fields, prompt: String(fields.prompt ?? fields.original_prompt ?? "") };
}

/** `started_at` is cut to the second. A file written within that second says more, until a Stop rewrites it. */
export function startOf(declared: string | null, modified: Date, iteration: number | null): Date {
  const started = new Date(declared ?? Number.NaN);
  const isRewritten = Number(iteration) > 1;
  return +modified - +started >= (isRewritten ? 0 : 1000) ? started : modified;
}

const patterns = loopFormats.map((format) => ({
  format,
  pattern: new RegExp(`^(.*)/${format.path.replaceAll(".", "\\.").replace("*", "([^/]+)")}$`, "s"),
}));

function placeOf(path: string): { format: LoopFormat; folder: string; owner?: string } | undefined {
  for (const { format, pattern } of patterns) {
    const [, folder, owner] = pattern.exec(path) ?? [];
    if (folder !== undefined) return { format, folder: folder || "/", owner };
  }
}

/** The paths that a format's may stand for: itself, or one for each entry that fits its `*`. */
function expand(folder: string, pattern: string): string[] {
  const [, parent = "", before = "", after = "", rest = ""] =
    /^(.*)\/([^/]*)\*([^/]*)(.*)$/.exec(pattern) ?? [];
  if (!parent) return [join(folder, pattern)];
  return entriesOf(join(folder, parent))
    .filter(({ name }) => name.startsWith(before) && name.slice(before.length + 1).endsWith(after))
    .map(({ name }) => join(folder, parent, name + rest));
}

export const formatOf = (path: string) => placeOf(path)?.format;

export const isOwnLoopFile = (path: string) => formatOf(path) === ownLoopFormat;
