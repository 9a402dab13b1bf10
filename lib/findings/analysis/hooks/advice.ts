import type { Fix } from "@/domain/findings/finding";
import type { HookDefinition } from "@/domain/hooks/hook";
import { shortPluginName } from "@/domain/hooks/name";
import { shellQuote } from "@/domain/text/shell";

/** A step that is taken by hand. */
export interface Remedy {
  label: string;
  detail: string;
  command?: string;
}

type Origin = Pick<HookDefinition, "plugin">;

/** The client's copy of a plugin from a marketplace, which the next update replaces. */
export const isAnothers = ({ plugin }: Origin) => plugin !== null && !plugin.own;

export const switchOff = (plugin: string): Fix => ({
  action: "manual",
  label: `Switch off the plugin ${shortPluginName(plugin)}`,
  detail: "Claude Code cannot switch off one hook of a plugin, and an update would undo any edit to it.",
  command: `claude plugin disable ${shellQuote(plugin)}`,
});

/** `mend` is what the hook's author has to do. Whoever only installed it can switch it off, or report it. */
export function adviceFor(hook: Origin | undefined, mend: Remedy): Fix[] {
  if (!hook?.plugin || !isAnothers(hook)) return [{ action: "manual", ...mend }];
  const detail = "Unless a newer version has it right, send the author this finding.";
  return [
    switchOff(hook.plugin.name),
    { action: "manual", label: "Or report it to the plugin's author", detail },
  ];
}
