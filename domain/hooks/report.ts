import { groupBy, sum, unique } from "@/domain/collections";
import { baseName, plural } from "@/domain/text/format";
import type { HookDefinition, HookFault, HookProblem, HookSource } from "./hook";
import { shortPluginName } from "./name";
import type { Timings } from "./run";
import type { NeverFires } from "./selection";

/** A hook that applies to a project, or was seen running there. */
export interface ListedHook {
  key: string;
  name: string;
  /** Its command line, URL or prompt. Null for runs that the client did not name and several hooks can have made. */
  command: string | null;
  event: string;
  /** Null for runs that cannot be credited to one definition. */
  definition: HookDefinition | null;
  /** The definitions that can have made such runs. With none, it was only seen running. */
  suspects: HookDefinition[];
}

export interface Figures {
  /** Those that left a trace. A hook that succeeds silently leaves none, except on Stop. */
  runs: number;
  blocks: number;
  /** Errors, timeouts and answers that were dropped. */
  failures: number;
  contextChars: number;
  /** The time of its runs, less those that went on in the background. */
  waitedMs: number;
}

export interface HookReport extends ListedHook, Figures {
  problems: HookProblem[];
  neverFires: NeverFires | null;
  /** It is sound, and none of the recorded calls was one for it. */
  unmatched: boolean;
  /** How many of its runs changed a tool's input. */
  rewrites: number;
  timings: Timings | null;
  lastRunAt: Date | null;
}

/** The hooks of one plugin, skill, agent or settings file. */
export interface HookGroup<Hook> {
  key: string;
  title: string;
  /** The plugin's folder, or the file. */
  place?: string;
  note?: string;
  hooks: Hook[];
}

export const SILENT_RUNS =
  "Transcripts omit a hook that succeeds silently, except on Stop, so without the tap a hook may have run more often than is counted.";

const sourceTitles: Record<HookSource, string> = {
  user: "User settings",
  project: "Project settings",
  local: "Local settings",
  flag: "--settings",
  managed: "Managed settings",
  plugin: "Plugin",
  session: "Claude Code",
};

/** A definition from the hook's plugin or file. Runs that the client did not name may still have one origin. */
export function originOf({ definition, suspects }: ListedHook): HookDefinition | undefined {
  const places = unique(suspects.map(({ plugin, file }) => plugin?.root ?? file));
  return definition ?? (places.length === 1 ? suspects[0] : undefined);
}

function headingOf(hook: ListedHook): Omit<HookGroup<never>, "key" | "hooks"> {
  const origin = originOf(hook);
  if (!origin) {
    return hook.suspects.length > 0
      ? { title: "Not told apart", note: "Any of several hooks can have made these runs." }
      : { title: "Only seen running", note: "It is in no file that applies here now." };
  }
  const { plugin, scope, source, file, off } = origin;
  if (plugin) return { title: shortPluginName(plugin.name), place: plugin.root };
  if (scope && source !== "session")
    return { title: `${scope.kind === "skill" ? "Skill" : "Agent"} ${scope.name}`, place: file };
  return { title: off?.cause === "misplaced" ? baseName(file) : sourceTitles[source], place: file };
}

function groupKeyOf(hook: ListedHook): string {
  const { place, title } = headingOf(hook);
  return place ?? title;
}

/** The hooks that a key stands for: one, a group's or, for null, all. */
export const hooksUnder = <Hook extends ListedHook>(key: string | null, hooks: readonly Hook[]) =>
  hooks.filter((hook) => key === null || key === hook.key || key === groupKeyOf(hook));

/** In the order of their first hooks. */
export function groupHooks<Hook extends ListedHook>(hooks: readonly Hook[]): HookGroup<Hook>[] {
  return Array.from(groupBy(hooks, groupKeyOf), ([key, hooks]) => ({ key, ...headingOf(hooks[0]), hooks }));
}

/** Under its plugin's heading, a hook's name need not repeat it. */
export const nameInGroup = ({ name, definition }: ListedHook) =>
  definition?.plugin ? name.replace(`${shortPluginName(definition.plugin.name)} › `, "") : name;

/** A hook's matcher and its `if`. */
export const narrowingOf = (definition: HookDefinition | null) =>
  [definition?.matcher, definition?.condition && `if ${definition.condition}`].filter(Boolean).join(" ");

export function totalsOf(hooks: readonly Figures[]): Figures {
  const total = (figure: keyof Figures) => sum(hooks.map((hook) => hook[figure]));
  return {
    runs: total("runs"),
    blocks: total("blocks"),
    failures: total("failures"),
    contextChars: total("contextChars"),
    waitedMs: total("waitedMs"),
  };
}

export const hookOrders = [
  "runs",
  "blocks",
  "failures",
  "contextChars",
  "medianMs",
  "p95Ms",
  "waitedMs",
] as const;

export type HookOrder = (typeof hookOrders)[number];

/** The largest first, among the groups and in each. With no order they stay as their files have them. */
export function sortGroups(groups: readonly HookGroup<HookReport>[], order: HookOrder | undefined) {
  const figure = (hook: HookReport) => (order && { ...hook.timings, ...hook }[order]) ?? 0;
  const weight = ({ hooks }: HookGroup<HookReport>) =>
    order === "medianMs" || order === "p95Ms" ? Math.max(...hooks.map(figure)) : sum(hooks.map(figure));
  return groups
    .map((group) => ({ ...group, hooks: group.hooks.toSorted((a, b) => figure(b) - figure(a)) }))
    .sort((a, b) => weight(b) - weight(a));
}

/** hookscope's entries, as one row for each file that has them. They come last. */
export function foldOwnHooks(hooks: readonly HookReport[]): HookReport[] {
  const own = hooks.filter(({ definition }) => definition?.ours);
  const folded = Array.from(
    groupBy(own, ({ definition }) => definition?.file).values(),
    (entries): HookReport => ({
      ...entries[0],
      ...(entries[0].definition?.type === "mod"
        ? { name: "hookscope", event: "Stop" }
        : {
            name: "hookscope's recorder",
            event: plural(unique(entries.map(({ event }) => event)).length, "event"),
          }),
      problems: entries.flatMap(({ problems }) => problems),
    }),
  );
  return [...hooks.filter(({ definition }) => !definition?.ours), ...folded];
}

/** What sets a hook apart from a plain command that the session waits for. */
export function marksOf({
  definition,
  unmatched,
  rewrites,
}: HookReport): { mark: string; meaning: string }[] {
  if (!definition) return [];
  const { type, async, scope } = definition;
  return [
    type !== "command" && { mark: type, meaning: typeMeanings[type] ?? `Its type is ${type}.` },
    scope && { mark: scope.kind, meaning: `It holds only once the ${scope.kind} ${scope.name} is in use.` },
    async && { mark: "async", meaning: "It runs in the background, and nobody waits for it." },
    rewrites > 0 && { mark: "rewrites", meaning: `It changed the input of ${plural(rewrites, "call")}.` },
    unmatched && { mark: "no match yet", meaning: "None of the recorded calls was one for it." },
  ].flatMap((mark) => mark || []);
}

const typeMeanings: Record<string, string> = {
  mod: "A module that runs inside Claude Code. What it does there is not recorded.",
  mcp_tool: "It calls a tool of an MCP server.",
  http: "It posts the event to a URL.",
  prompt: "It asks a model.",
  agent: "It starts an agent.",
};

/** Follows the file's name. */
export const describeFault = ({ reason, contained }: HookFault) =>
  `has ${reason}, so ${contained ? "that hook does not run" : "none of its hooks run"}.`;

/** Why a hook does not run, if it does not. */
export function whyIdle({ definition, neverFires }: HookReport): string | undefined {
  if (definition?.off) return `Off: ${definition.off.reason}.`;
  return neverFires?.corrected ? `${neverFires.reason} Write ${neverFires.corrected}` : neverFires?.reason;
}
