import { groupBy, unique } from "@/domain/collections";
import { commandOfHook, type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import { formatList } from "@/domain/text/format";

export interface Duplicate {
  identity: string;
  inSettings: HookDefinition;
  inPlugin: HookDefinition;
  events: string[];
}

interface Folders {
  project?: string | null;
  home?: string;
}

/**
 * The client runs a hook that two settings files share once, but a plugin's copy of it as well.
 * A skill's or an agent's hooks are left out: they may never be active together with the others.
 */
export function duplicatesAmong(hooks: readonly HookDefinition[], folders: Folders): Duplicate[] {
  const running = hooks.filter(({ inEffect, scope }) => inEffect && !scope);
  const inPlugins = groupBy(
    running.filter(({ plugin }) => plugin),
    (hook) => spelledOut(hook, folders),
  );
  const pairs = running
    .filter(({ plugin }) => !plugin)
    .flatMap((inSettings) =>
      (inPlugins.get(spelledOut(inSettings, folders)) ?? [])
        .filter((inPlugin) => fireTogether(inSettings, inPlugin))
        .map((inPlugin) => ({ inSettings, inPlugin })),
    );
  const folded = groupBy(pairs, ({ inSettings, inPlugin }) =>
    JSON.stringify([inSettings.file, inPlugin.plugin?.name, commandOfHook(inSettings)]),
  );
  return Array.from(folded, ([identity, same]) => ({
    identity,
    ...same[0],
    events: unique(same.map(({ inSettings }) => inSettings.event)),
  }));
}

/** The same for every way to write one command. */
function spelledOut(hook: HookDefinition, { project, home }: Folders): string {
  const values = { CLAUDE_PLUGIN_ROOT: hook.plugin?.root, CLAUDE_PROJECT_DIR: project, HOME: home };
  const known = new Map(Object.entries(values));
  return commandOfHook(hook)
    .replace(/(?<=^|\s)~(?=\/)/g, "$HOME")
    .replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced, bare) => known.get(braced ?? bare) ?? `$${braced ?? bare}`)
    .replace(/["']|\\(?= )/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

function fireTogether(one: HookDefinition, other: HookDefinition): boolean {
  if (one.event !== other.event || one.type !== other.type) return false;
  if (one.condition && other.condition && one.condition !== other.condition) return false;
  const [mine, theirs] = [alternativesOf(one), alternativesOf(other)];
  return !mine || !theirs || mine.some((name) => theirs.includes(name));
}

/** Null when it matches everything. */
const alternativesOf = ({ matcher }: HookDefinition) =>
  !matcher || ["*", ".*"].includes(matcher) ? null : matcher.split("|").map((name) => name.trim());

export const describeDuplicate = ({ inSettings, inPlugin, events }: Duplicate) => ({
  summary: `\`${inSettings.name}\` runs twice on ${formatList(events)}: it is registered in ${placeOfHook(inSettings)} and in the plugin ${inPlugin.plugin?.name} (${placeOfHook(inPlugin)}).`,
  fix: {
    label: `Remove it from ${placeOfHook(inSettings)}`,
    detail: "The plugin's copy goes on running, and is updated with the plugin.",
  },
});
