import { enabledPlugins, type HookFault, type HookFile } from "@/domain/hooks/hook";
import { formatList, plural } from "@/domain/text/format";
import { describeFault } from "@/domain/text/json";
import { lastClientWithout } from "@/lib/claude/versions";

const MAX_FAULTS_NAMED = 3;

/** The files whose hooks the client passes over. A plugin that is switched off harms nobody. */
export function invalidAmong<File extends HookFile>(files: readonly File[]): File[] {
  const enabled = enabledPlugins(files);
  return files.filter(({ faults, plugin }) => faults.length > 0 && (!plugin || enabled.has(plugin.name)));
}

export function describeInvalid({ file, faults, hooks, plugin }: HookFile) {
  const rest = faults.length - MAX_FAULTS_NAMED;
  const named = faults.slice(0, MAX_FAULTS_NAMED).map(describeFault);
  const list = formatList(rest > 0 ? [...named, plural(rest, "more fault")] : named);
  const recorder = hooks.some(({ ours }) => ours) ? ", hookscope's recorder included" : "";
  const loss = faults.every(({ contained }) => contained)
    ? `${faults.length > 1 ? "those hooks do" : "that hook does"} not run. On Claude Code ${lastClientWithout("contained-faults")} and older, none of its hooks run`
    : `none of its hooks run${recorder}`;
  const [{ line }] = faults as [HookFault];
  return {
    summary: `${file} has ${list}, so ${loss}.`,
    fix: {
      label: `Mend line ${line} of ${file}`,
      detail: plugin
        ? `Or update the plugin ${plugin.name}, whose file it is.`
        : "Claude Code takes only strict JSON in the shape that it expects. A file that it drops loses its other settings too.",
    },
  };
}
