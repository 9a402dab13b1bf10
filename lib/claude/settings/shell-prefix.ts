import type { Node } from "jsonc-parser";
import { Refusal } from "@/domain/errors";
import { isObject, parseJson } from "@/domain/text/json";
import { clientHas, firstClientWith } from "@/lib/claude/versions";
import type { Env } from "@/lib/platform/env";
import { textOf as fileText } from "@/lib/platform/files";
import { type Blanks, parseSettings, prune, type Settings } from "./edit";
import { appendChild, membersOf, replaceNode, textOf } from "./splice";

/*
 * The tap is the settings' PREFIX, and runs the prefix that it displaced, which is kept as EARLIER. Their order
 * says where that came from: after PREFIX it was this file's own and goes back; before it, it is a copy.
 */
const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";
const EARLIER = "HOOKSCOPE_EARLIER_PREFIX";

export const isTap = (prefix: unknown): prefix is string =>
  typeof prefix === "string" && prefix.endsWith("/hookscope/tap.sh");

/** The client takes " -" for the start of arguments, and does not pass quotes on intact. */
export const canBePrefix = (path: string) => !/['"\n]| -/.test(path);

/** The variables that a settings file gives a session. */
export function envIn(file: string): Env {
  const { value } = parseJson(fileText(file) ?? "");
  const entries = isObject(value) && isObject(value.env) ? Object.entries(value.env) : [];
  return Object.fromEntries(entries.map(([name, given]) => [name, String(given)]));
}

export const prefixIn = (file: string) => envIn(file)[PREFIX];

export const hasTap = (file: string) => isTap(prefixIn(file));

/** The user's prefix in the first of these that sets one. */
export function usersPrefix(layers: readonly Env[]): string | undefined {
  const env = layers.find((layer) => layer[PREFIX] !== undefined) ?? {};
  return (isTap(env[PREFIX]) ? env[EARLIER] : env[PREFIX]) || undefined;
}

/** The text with `tap` as its prefix. `shadowed` is the prefix that sessions would get from elsewhere. */
export function withTap(
  settings: Settings,
  tap: string,
  shadowed: string | undefined,
  blanks: Blanks,
): string {
  const { file } = settings;
  const current = variablesOf(file, settings.text ?? "{}").get(PREFIX);
  if (settings.text && current && isTap(current.value)) {
    return current.value === tap ? settings.text : replaceNode(settings.text, current, JSON.stringify(tap));
  }
  const text = withoutTap(settings, blanks) ?? "{}";
  const own = variablesOf(file, text).get(PREFIX);
  if (!own) return add(file, shadowed ? add(file, text, EARLIER, shadowed) : text, PREFIX, tap);

  const tapped = add(file, replaceNode(text, own, JSON.stringify(tap)), EARLIER, "");
  return replaceNode(tapped, variablesOf(file, tapped).get(EARLIER) as Node, textOf(text, own));
}

export function withoutTap({ file, text }: Settings, blanks: Blanks): string | null {
  if (!text?.includes(PREFIX)) return text;
  const variables = variablesOf(file, text);
  const [prefix, earlier] = [variables.get(PREFIX), variables.get(EARLIER)];
  const rest = earlier ? prune(text, earlier, blanks) : text;
  if (!prefix || !isTap(prefix.value)) return rest;
  return earlier && earlier.offset > prefix.offset
    ? replaceNode(rest, prefix, textOf(text, earlier))
    : prune(rest, variablesOf(file, rest).get(PREFIX) as Node, blanks);
}

const variablesOf = (file: string, text: string) =>
  membersOf(membersOf(parseSettings(file, text)).get("env"));

function add(file: string, text: string, name: string, value: string): string {
  const root = parseSettings(file, text);
  const env = membersOf(root).get("env");
  if (!env) return appendChild(text, root, { [name]: value }, "env");
  if (env.type === "object") return appendChild(text, env, value, name);
  throw new Refusal(
    `${file} has an env that is not an object. Nothing was changed: mend that, then try again.`,
  );
}

/** Why the tap may record nothing with this client. */
export function tapLimit(version: string): string | undefined {
  if (clientHas(version, "pid-variable")) return undefined;
  return `Claude Code ${version} gives no safe way to tell a hook from an MCP server, so the tap passes everything through, unrecorded and unguarded. Update it to ${firstClientWith("pid-variable")} or later.`;
}

/** What a hook's run is recorded with. The environment also holds keys, so it is never taken whole. */
export const recordedVariables = [
  "CLAUDECODE",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_REMOTE",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_CODE_TASK_LIST_ID",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_EFFORT",
  "CLAUDE_ENV_FILE",
  "CLAUDE_PID",
  "CLAUDE_PLUGIN_DATA",
  "CLAUDE_PLUGIN_ROOT",
  "CLAUDE_PROJECT_DIR",
];
