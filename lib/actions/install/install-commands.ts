import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import {
  type Spelling,
  slashCommandAuthor,
  slashCommandFile,
  slashCommands,
  slashCommandText,
} from "@/lib/claude/settings/slash-commands";
import { textOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";

/** Writes our slash commands, except where the user has a file of that name. */
export function installCommands({ claude }: Places, spelling: Spelling): void {
  for (const name of slashCommands) {
    const [file, text] = [slashCommandFile(claude, name), slashCommandText(claude, name, spelling)];
    if (slashCommandAuthor(claude, name) === "user" || textOf(file) === text) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
  }
}

/** Returns the folders that this may have left empty, the innermost first. */
export function removeCommands({ claude }: Places): string[] {
  const ours = slashCommands.filter((name) => slashCommandAuthor(claude, name) === "hookscope");
  for (const name of ours) rmSync(slashCommandFile(claude, name));
  const folder = dirname(slashCommandFile(claude, "loop"));
  return ours.length > 0 ? [folder, dirname(folder)] : [];
}
