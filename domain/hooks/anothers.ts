import { shellQuote } from "@/domain/text/shell";
import type { HookDefinition } from "./hook";
import { shortPluginName } from "./name";

/** The client's copy of a plugin from a marketplace, which the next update replaces. */
export const isAnothers = ({ plugin }: Pick<HookDefinition, "plugin">) => plugin !== null && !plugin.own;

export const howToSwitchOff = (plugin: string) => ({
  label: `Switch off the plugin ${shortPluginName(plugin)}`,
  detail: "Claude Code cannot switch off one hook of a plugin, and an update would undo any edit to it.",
  command: `claude plugin disable ${shellQuote(plugin)}`,
});
