import type { Fix } from "@/domain/findings/finding";
import type { HookDefinition } from "@/domain/hooks/hook";
import { shellQuote } from "@/domain/text/shell";

/** A step that is taken by hand. */
export interface Remedy {
  label: string;
  detail: string;
  command?: string;
}

type Origin = Pick<HookDefinition, "plugin">;

/** The client's copy of a plugin from a marketplace, which the next update replaces. */
export const isAnothers = ({ plugin }: Origin) =>
  plugin !== null && /\/plugins\/(?:cache|marketplaces)\//.test(plugin.root);

export const pluginTitle = (name: string) => name.replace(/@[^@]*$/, "");

/** `mend` is what the hook's author has to do. Whoever only installed it can switch it off, or pass that on. */
export function adviceFor(hook: Origin | undefined, mend: Remedy): Fix[] {
  if (!hook?.plugin || !isAnothers(hook)) return [{ action: "manual", ...mend }];
  const { name } = hook.plugin;
  return [
    {
      action: "manual",
      label: `Switch off the plugin ${pluginTitle(name)}`,
      detail: "Claude Code cannot switch off one hook of a plugin, and an update would undo any edit to it.",
      command: `claude plugin disable ${shellQuote(name)}`,
    },
    {
      action: "manual",
      label: "Or report it to the plugin's author",
      detail: `Unless a newer version has it right, send this finding with the remedy: ${mend.label}. ${mend.detail}`,
    },
  ];
}
