import { chmodSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf } from "@/domain/errors";
import { isSafeId } from "@/lib/claude/paths";
import { entriesOf, textOf } from "@/lib/platform/files";

const SETUP_LOG = "setup.log";
/** Tells a folder that we made from one that another tool made first, which is never reaped unasked. */
const MARK = ".hookscope";

/** What hookscope itself puts in a session's folder, and what each file then holds. */
const ownContents = new Map([
  [MARK, /^$/],
  [SETUP_LOG, /^time: \S+\ntrigger: .*\ncwd: .*\n$/],
]);

/** A name proves nothing: a user's hook may write a `setup.log` too, or add to ours. */
export function isOwnFile(path: string): boolean {
  const content = ownContents.get(basename(path));
  const text = content && lstatSync(path, { throwIfNoEntry: false })?.isFile() ? textOf(path) : undefined;
  return text !== undefined && content?.test(text) === true;
}

/** Whether hookscope made this folder, and wrote every byte in it. */
export function isOwnSessionFolder(folder: string): boolean {
  const names = entriesOf(folder).map(({ name }) => name);
  return names.includes(MARK) && names.every((name) => isOwnFile(join(folder, name)));
}

/** Why a folder under /tmp cannot be trusted with a session's files. One that does not exist yet can. */
export function folderFault(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return "is a symlink";
  if (!stats.isDirectory()) return "is not a folder";
  return stats.uid === process.getuid?.() ? undefined : "belongs to another user";
}

/** A session's private scratch folder, made if need be. Undefined when there is no safe place for it. */
export function makeSessionFolder(root: string, sessionId: string): string | undefined {
  const folder = join(root, sessionId);
  const claimed = isSafeId(sessionId) && claim(root) && claim(folder);
  if (!claimed) return undefined;
  if (claimed === "made") writeFileSync(join(folder, MARK), "", { mode: 0o600 });
  // Another tool may have made the folder first. The root is theirs too, so its mode stays as it is.
  chmodSync(folder, 0o700);
  return folder;
}

/** False when the folder has a `setup.log` already. */
export function writeSetupLog(folder: string, { trigger, cwd }: { trigger: string; cwd: string }): boolean {
  const log = `time: ${new Date().toISOString()}\ntrigger: ${trigger}\ncwd: ${cwd}\n`;
  try {
    writeFileSync(join(folder, SETUP_LOG), log, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Makes first and looks afterwards, so that nobody can slip a link in between. */
function claim(folder: string): "made" | "found" | undefined {
  try {
    const made = mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (folderFault(folder)) return undefined;
    return made ? "made" : "found";
  } catch {
    return undefined;
  }
}
