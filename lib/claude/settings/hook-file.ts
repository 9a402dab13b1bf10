import { getNodePath, getNodeValue, type Node, type NodeType, parseTree } from "jsonc-parser";
import type { HookEntry, HookFault, HookFile, HookOrigin } from "@/domain/hooks/hook";
import { isObject, parseJson, placeOf } from "@/domain/text/json";
import { acceptedEvents, NEWEST_CLIENT } from "@/lib/claude/versions";
import { statOf, textOf } from "@/lib/platform/files";
import { isOwnHook } from "./own-entries";
import { isOwnMod } from "./own-mod";
import { childrenOf, membersOf } from "./splice";

/** The field that a hook of each type cannot do without. */
const subjects: Record<string, string> = {
  command: "command",
  http: "url",
  prompt: "prompt",
  agent: "prompt",
};

/** A fault under one of these, where a hook may be a guard, voids the file on every client. */
const guardEvents = ["PreToolUse", "PermissionRequest"];
const knownEvents = acceptedEvents(NEWEST_CLIENT);

/** Other settings whose wrong type is known to void the file. */
const settingTypes: Record<string, NodeType> = {
  env: "object",
  permissions: "object",
  enabledPlugins: "object",
  statusLine: "object",
  model: "string",
  disableAllHooks: "boolean",
};

/** Finds the objects that map events to hooks. */
type Tables = (root: Node) => (Node | undefined)[];

export const readHookFile = (origin: HookOrigin, tables?: Tables): HookFile => ({
  ...parseHookFile(origin, textOf(origin.file) ?? "", tables),
  exists: statOf(origin.file) !== undefined,
});

/** A text that is malformed still gives the hooks that can be made out. */
export function parseHookFile(
  origin: HookOrigin,
  text: string,
  tables: Tables = (root) => [membersOf(root).get("hooks")],
): HookFile {
  const blank = { ...origin, exists: true, hooks: [], faults: [] };
  if (!text.trim()) return blank;

  const { value, fault } = parseJson(text);
  const root = treeOf(text);
  const shapes = shapeReader(text);
  const hooks = root && shapes.expect(root, "object") ? tables(root).flatMap(shapes.hooksOf) : [];
  if (origin.source === "plugin") hooks.push(...modsOf(origin, root, text));
  else shapes.checkSettings(root);
  const switches = origin.source !== "plugin" && isObject(value) ? switchesOf(value) : {};
  return { ...blank, hooks, faults: fault ? [fault] : shapes.faults, ...switches };
}

const modsOf = ({ plugin }: HookOrigin, root: Node | undefined, text: string): HookEntry[] =>
  childrenOf(membersOf(root).get("modules")).flatMap(({ value: target, offset }) => {
    const { line } = placeOf(text, offset);
    return typeof target === "string"
      ? {
          event: "*",
          matcher: null,
          type: "mod",
          target,
          async: false,
          line,
          ours: isOwnMod(plugin?.root ?? "", target),
        }
      : [];
  });

const stringIn = (node: Node | undefined, name: string): string | undefined => {
  const member = membersOf(node).get(name);
  return member?.type === "string" ? member.value : undefined;
};

function treeOf(text: string): Node | undefined {
  try {
    return parseTree(text, [], { allowTrailingComma: true });
  } catch {
    return undefined; // Nested deeply enough to overflow the stack.
  }
}

function switchesOf({ disableAllHooks, allowManagedHooksOnly, enabledPlugins }: Record<string, unknown>) {
  return {
    ...(typeof disableAllHooks === "boolean" && { disableAllHooks }),
    ...(typeof allowManagedHooksOnly === "boolean" && { allowManagedHooksOnly }),
    ...(isObject(enabledPlugins) && {
      enabledPlugins: Object.fromEntries(Object.entries(enabledPlugins).map(([name, on]) => [name, !!on])),
    }),
  };
}

function shapeReader(text: string) {
  const faults: HookFault[] = [];

  function reject(node: Node, reason: string): undefined {
    const path = getNodePath(node);
    const event = path.find((step) => knownEvents.includes(String(step)));
    // What stands under a name that is no event is not looked at, and people keep notes there.
    if (!event && path[0] === "hooks" && path.length > 1) return;
    const contained = event !== undefined && !guardEvents.includes(String(event));
    faults.push({ reason, ...placeOf(text, node.offset), ...(contained && { contained }) });
  }

  function expect(node: Node | undefined, type: NodeType): Node | undefined {
    if (!node || node.type === type) return node;
    return reject(node, `${nameOf(node)} that is ${withArticle(node.type)}, not ${withArticle(type)}`);
  }

  function need(owner: Node, name: string, type: NodeType): Node | undefined {
    const node = membersOf(owner).get(name);
    return node ? expect(node, type) : reject(owner, `${nameOf(owner)} with no "${name}"`);
  }

  function entryOf(node: Node, event: string, matcher: string | null): HookEntry | [] {
    const faultsBefore = faults.length;
    const type: string | undefined = expect(node, "object") && need(node, "type", "string")?.value;
    if (type === undefined) return [];
    const members = membersOf(node);
    const field = Object.hasOwn(subjects, type) ? subjects[type] : undefined;
    const subject = field ? need(node, field, "string") : undefined;
    const args = expect(members.get("args"), "array");
    const condition = expect(members.get("if"), "string");
    const statusMessage = stringIn(node, "statusMessage");
    const shell = stringIn(node, "shell");
    const input = type === "mcp_tool" ? members.get("input") : undefined;
    const id = stringIn(node, "id") ?? stringIn(node.parent?.parent?.parent, "id");
    const timeout = expect(members.get("timeout"), "number");
    const async = ["async", "asyncRewake"]
      .map((key) => expect(members.get(key), "boolean")?.value)
      .includes(true);
    if (timeout && timeout.value <= 0) reject(timeout, 'a "timeout" that is not above 0');
    if (!field && members.has("command")) reject(node, `a hook of the unknown type "${type}"`);
    if (faults.length > faultsBefore) return [];
    return {
      event,
      matcher,
      type,
      ...(field && subject && { [field]: subject.value }),
      ...(args && { args: getNodeValue(args).map(String) }),
      ...(condition && { condition: condition.value }),
      ...(type === "mcp_tool" && { target: `${stringIn(node, "server")}/${stringIn(node, "tool")}` }),
      ...(input && { input: JSON.stringify(getNodeValue(input)) }),
      ...(shell && { shell }),
      ...(id && { id }),
      ...(statusMessage && { statusMessage }),
      ...(timeout && Number.isFinite(timeout.value) && { timeout: timeout.value }),
      async,
      line: placeOf(text, (subject ?? node).offset).line,
      ours: isOwnHook(subject?.value ?? ""),
    };
  }

  const hooksOf = (table: Node | undefined): HookEntry[] =>
    [...membersOf(expect(table, "object"))].flatMap(([event, groups]) =>
      childrenOf(groups.type === "null" ? undefined : expect(groups, "array")).flatMap((group) => {
        if (!expect(group, "object")) return [];
        const given = membersOf(group).get("matcher");
        if (given && !expect(given, "string")) return [];
        const matcher = given?.value ?? null;
        return childrenOf(need(group, "hooks", "array")).flatMap((hook) => entryOf(hook, event, matcher));
      }),
    );

  function checkSettings(root: Node | undefined): void {
    const members = membersOf(root);
    const permissions = membersOf(members.get("permissions"));
    for (const [name, type] of Object.entries(settingTypes)) expect(members.get(name), type);
    for (const list of ["allow", "deny", "ask"]) expect(permissions.get(list), "array");
  }

  return { faults, expect, hooksOf, checkSettings };
}

function nameOf(node: Node): string {
  const [last, holder] = getNodePath(node).toReversed();
  if (last === undefined) return "a top level";
  if (typeof last === "string") return `a "${last}"`;
  return holder === "hooks" ? "a hook" : `an entry of "${holder}"`;
}

const withArticle = (type: NodeType) =>
  type === "null" ? type : `${/^[ao]/.test(type) ? "an" : "a"} ${type}`;
