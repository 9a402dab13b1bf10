import { chmodSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@/lib/text/refusal";
import { isSafeId } from "./paths";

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
  if (!isSafeId(sessionId) || !claim(root) || !claim(folder)) return undefined;
  // Another tool may have made the folder first. The root is theirs too, so its mode stays as it is.
  chmodSync(folder, 0o700);
  return folder;
}

/** False when the folder has a `setup.log` already. */
export function writeSetupLog(folder: string, { trigger, cwd }: { trigger: string; cwd: string }): boolean {
  const log = `time: ${new Date().toISOString()}\ntrigger: ${trigger}\ncwd: ${cwd}\n`;
  try {
    writeFileSync(join(folder, "setup.log"), log, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Makes first and looks afterwards, so that nobody can slip a link in between. */
function claim(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch {
    return false;
  }
  return folderFault(folder) === undefined;
}
