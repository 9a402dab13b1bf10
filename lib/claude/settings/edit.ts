import { join } from "node:path";
import { getNodePath, type Node, type NodeType, parseTree } from "jsonc-parser";
import { Refusal } from "@/domain/errors";
import { describeFault, parseJson, placeOf } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { type HookSetting, isOwnHook, isSameEntry, ownEntries } from "./own-entries";
import { appendChild, childrenOf, containerOf, membersOf, removeChild, replaceNode, textOf } from "./splice";

export const scopes = ["user", "project", "local"] as const;
export type Scope = (typeof scopes)[number];

export function settingsFile(claude: ClaudePaths, scope: Scope, project: string): string {
  if (scope === "user") return join(claude.config, "settings.json");
  return join(project, ".claude", scope === "local" ? "settings.local.json" : "settings.json");
}

/** A settings file as it was read. Its text is null when there is no such file. */
export interface Settings {
  file: string;
  text: string | null;
}

/**
 * What was empty before our hooks went in, and so must not go out with them: the text of each empty object
 * or array by its path, and under `file` that of a blank file (null for a missing one).
 */
export type Blanks = Record<string, string | null>;

export function blanksOf({ file, text }: Settings): Blanks {
  if (!text?.trim()) return { file: text, "/": "{}" };
  const root = parseSettings(file, text);
  const hooks = membersOf(root).get("hooks");
  const containers = hooks ? [hooks, ...membersOf(hooks).values()] : [root];
  const empty = [...containers, membersOf(root).get("env") ?? root].filter(
    (node) => node.children?.length === 0,
  );
  return Object.fromEntries(empty.map((node) => [pathOf(node), textOf(text, node)]));
}

/** The text with each of our entries for `events` once, and no other hook of ours. */
export function withOwnHooks(settings: Settings, events: readonly string[], blanks: Blanks): string {
  const { file } = settings;
  let text = settings.text?.trim() ? settings.text : "{}\n";
  checkShape(file, text, events);
  const entries = ownEntries(events);
  text = removeHooks(file, text, blanks, (hooks) => {
    const wanted = entries.map((entry) => hooks.find((hook) => isSameEntry(hook, entry)));
    return hooks.find((hook) => !wanted.includes(hook));
  });
  for (const entry of entries) text = addHook(file, text, entry);
  return text;
}

/** The text with no hook of ours. Null when the file held nothing else and did not exist before them. */
export function withoutOwnHooks({ file, text }: Settings, blanks: Blanks): string | null {
  if (!text || !isOwnHook(text)) return text;
  const rest = removeHooks(file, text, blanks, ([first]) => first);
  return rest.trim() === "{}" && blanks.file !== undefined ? blanks.file : rest;
}

interface OwnHook extends HookSetting {
  node: Node;
}

function ownHooks(root: Node): OwnHook[] {
  return [...membersOf(membersOf(root).get("hooks"))].flatMap(([event, groups]) =>
    childrenOf(groups).flatMap((group) => {
      const matcher = membersOf(group).get("matcher")?.value;
      return childrenOf(membersOf(group).get("hooks")).flatMap((node) => {
        const command: unknown = membersOf(node).get("command")?.value;
        return typeof command === "string" && isOwnHook(command) ? { event, matcher, command, node } : [];
      });
    }),
  );
}

function addHook(file: string, text: string, entry: HookSetting): string {
  const root = parseSettings(file, text);
  if (ownHooks(root).some((hook) => isSameEntry(hook, entry))) return text;

  const { event, matcher, command } = entry;
  const group = { matcher, hooks: [{ type: "command", command }] };
  const hooks = membersOf(root).get("hooks");
  if (!hooks) return appendChild(text, root, { [event]: [group] }, "hooks");
  const groups = membersOf(hooks).get(event);
  return groups ? appendChild(text, groups, group) : appendChild(text, hooks, [group], event);
}

/** Removes hooks for as long as `pick` finds one. Each removal moves the rest, hence the parsing again. */
function removeHooks(
  file: string,
  text: string,
  blanks: Blanks,
  pick: (hooks: OwnHook[]) => OwnHook | undefined,
): string {
  const hook = pick(ownHooks(parseSettings(file, text)));
  return hook ? removeHooks(file, prune(text, hook.node, blanks), blanks, pick) : text;
}

/** Removes a value, and whatever was there only to hold it. */
export function prune(text: string, node: Node, blanks: Blanks): string {
  const container = containerOf(node);
  if (!container) return replaceNode(text, node, "{}");

  const isGroupsOnlyList = getNodePath(container).length === GROUP_DEPTH;
  if (childrenOf(container).length > 1 && !isGroupsOnlyList) return removeChild(text, node);
  const blank = blanks[pathOf(container)];
  return blank ? replaceNode(text, container, blank) : prune(text, container, blanks);
}

/** `hooks`, an event, an index. A group without its hooks is void, whatever matcher it has. */
const GROUP_DEPTH = 3;

const pathOf = (node: Node) => `/${getNodePath(node).join("/")}`;

export function parseSettings(file: string, text: string): Node {
  // The client accepts a byte order mark. A space in its place keeps every offset right.
  const json = text.replace(/^\uFEFF/, " ");
  const { fault } = parseJson(json);
  if (fault) throw unreadable(file, describeFault(fault));
  return parseTree(json) as Node;
}

function checkShape(file: string, text: string, events: readonly string[]): void {
  const expect = (node: Node | undefined, type: NodeType) => {
    if (!node || node.type === type) return node;
    const name = getNodePath(node).join(".") || "a top level";
    const reason = `${name} that is not ${type === "string" ? "a" : "an"} ${type}`;
    throw unreadable(file, describeFault({ reason, ...placeOf(text, node.offset) }));
  };
  const root = expect(parseSettings(file, text), "object");
  const hooks = membersOf(expect(membersOf(root).get("hooks"), "object"));
  for (const group of events.flatMap((event) => childrenOf(expect(hooks.get(event), "array")))) {
    const members = membersOf(expect(group, "object"));
    expect(members.get("matcher"), "string");
    expect(members.get("hooks"), "array");
  }
}

const unreadable = (file: string, fault: string) =>
  new Refusal(`${file} has ${fault}. Nothing was changed: mend that, then try again.`);
