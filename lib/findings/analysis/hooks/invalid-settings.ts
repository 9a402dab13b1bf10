import { enabledPlugins, type HookFault, type HookFile } from "@/domain/hooks/hook";
import { formatList, plural } from "@/domain/text/format";
import { describeFault } from "@/domain/text/json";

const MAX_FAULTS_NAMED = 3;

/** The files whose hooks the client passes over. A plugin that is switched off harms nobody. */
export function invalidAmong<File extends HookFile>(files: readonly File[]): File[] {
  const enabled = enabledPlugins(files);
  return files.filter(({ faults, plugin }) => faults.length > 0 && (!plugin || enabled.has(plugin.name)));
}

export function describeInvalid({ file, faults: all, hooks, plugin }: HookFile) {
  // A fault that costs one hook must not be blamed for the loss of the file.
  const voiding = all.filter(({ contained }) => !contained);
  const faults = voiding.length > 0 ? voiding : all;
  const rest = faults.length - MAX_FAULTS_NAMED;
  const named = faults.slice(0, MAX_FAULTS_NAMED).map(describeFault);
  const list = formatList(rest > 0 ? [...named, plural(rest, "more fault")] : named);
  const recorder = hooks.some(({ ours }) => ours) ? ", hookscope's recorder included" : "";
  const loss =
    voiding.length === 0
      ? `${faults.length > 1 ? "those hooks do" : "that hook does"} not run. An older Claude Code drops the whole file`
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
