import type { Fix } from "@/domain/findings/finding";
import { howToSwitchOff, isAnothers } from "@/domain/hooks/anothers";
import type { HookDefinition } from "@/domain/hooks/hook";

/** A step that is taken by hand. */
export interface Remedy {
  label: string;
  detail: string;
  command?: string;
}

type Origin = Pick<HookDefinition, "plugin">;

export { isAnothers };

export const switchOff = (plugin: string): Fix => ({ action: "manual", ...howToSwitchOff(plugin) });

/** `mend` is what the hook's author has to do. Whoever only installed it can switch it off, or report it. */
export function adviceFor(hook: Origin | undefined, mend: Remedy): Fix[] {
  if (!hook?.plugin || !isAnothers(hook)) return [{ action: "manual", ...mend }];
  const detail = "Unless a newer version has it right, send the author this finding.";
  return [
    switchOff(hook.plugin.name),
    { action: "manual", label: "Or report it to the plugin's author", detail },
  ];
}
