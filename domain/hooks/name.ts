import { baseName, oneLine } from "@/domain/text/format";
import { commandsOf } from "@/domain/text/shell-words";

/** A hook, or what a run tells of one. */
export interface Nameable {
  command?: string;
  args?: readonly string[];
  url?: string;
  prompt?: string;
  id?: string;
  statusMessage?: string;
  plugin?: { name: string } | null;
}

/** `name`, of `name@marketplace`. */
export const shortPluginName = (name: string) => name.replace(/(?<=.)@[^@]*$/, "");

/** Such as `oh-my-claudecode › drift-guard`. */
export function shortNameOf(hook: Nameable): string {
  const words = [...commandsOf([hook.command, ...(hook.args ?? [])].join(" "))].flatMap(({ words }) => words);
  const script = words.findLast(({ text }) => /^\S+\.(?:[cm]?[jt]s|sh|py)$/.test(text));
  const own = script
    ? baseName(script.text).replace(/\.\w+$/, "")
    : (hook.command ?? hook.url ?? hook.prompt);
  const name = oneLine(hook.id ?? own ?? hook.statusMessage ?? "", 40);
  return hook.plugin ? `${shortPluginName(hook.plugin.name)} › ${name}` : name;
}
