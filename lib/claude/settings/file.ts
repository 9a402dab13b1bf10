import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, messageOf, Refusal } from "@/domain/errors";
import type { Settings } from "./edit";

export function readSettings(file: string): Settings {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return { file, text: null };
    throw new Refusal(`Cannot read ${file} (${messageOf(error)}). Make it a readable file, then try again.`);
  }
  if (!isUtf8(bytes)) throw new Refusal(`${file} is not UTF-8. Save it as UTF-8, then try again.`);
  return { file, text: bytes.toString() };
}

/** Replaces the text that was read, or deletes the file for null. A symlink stays one, and the mode stays. */
export function replaceSettings({ file, text }: Settings, replacement: string | null): void {
  if (![text, replacement].includes(readSettings(file).text)) {
    throw new Refusal(`Something else has just changed ${file}, so it was left alone. Try again.`);
  }
  try {
    const target = followLinks(file);
    if (replacement === null) {
      rmSync(target, { force: true });
    } else {
      mkdirSync(dirname(target), { recursive: true });
      writeFileAtomic.sync(target, replacement);
    }
  } catch (error) {
    throw new Refusal(
      `Cannot write ${file} (${messageOf(error)}). Make it and its folder writable, or use another scope.`,
    );
  }
}

/** Like `realpath`, for a path whose end may not exist yet. */
function followLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const folder = followLinks(dirname(path));
  const entry = join(folder, basename(path));
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(folder, readlinkSync(entry))) : entry;
}
