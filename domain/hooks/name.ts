import { groupBy, unique } from "@/domain/collections";
import { oneLine } from "@/domain/text/format";
import { inlineNameOf, markingWordsOf, scriptNameOf } from "./command-name";

/** A hook, or what a run tells of one. */
export interface Nameable {
  type?: string;
  command?: string;
  args?: readonly string[];
  url?: string;
  prompt?: string;
  /** For `mcp_tool`, `server/tool`. For a mod, its module. */
  target?: string;
  input?: string;
  id?: string;
  statusMessage?: string;
  ours?: boolean;
  plugin?: { name: string } | null;
  scope?: { name: string };
}

const MAX_LENGTH = 40;

/** `name`, of `name@marketplace`. */
export const shortPluginName = (name: string) => name.replace(/(?<=.)@[^@]*$/, "");

/** Such as `oh-my-claudecode › drift-guard`. */
export function shortNameOf(hook: Nameable): string {
  const { plugin, scope } = hook;
  const steps = [plugin && shortPluginName(plugin.name), scope?.name, ownNameOf(hook)];
  return unique(steps.flatMap((step) => (step ? oneLine(step, MAX_LENGTH) : []))).join(" › ");
}

function ownNameOf({ type, command, args, url, prompt, target, id, statusMessage, ours }: Nameable): string {
  if (ours) return "hookscope";
  if (id) return id;
  if (command !== undefined) {
    // A transcript has a hook's status message where its command would be.
    if (/^[A-Z][a-z]+(?: [^\s$|&;<>=/]+)+$/.test(command)) return command;
    return scriptNameOf(command, args) || statusMessage || inlineNameOf(command, args) || "inline command";
  }
  if (statusMessage) return statusMessage;
  if (url) return nameOfUrl(url);
  if (type === "mod") return `mod ${scriptNameOf(target ?? "", []) ?? ""}`;
  return prompt ? `${type ?? "prompt"}: ${prompt}` : (target ?? type ?? "hook");
}

/** A webhook's secret is in its user, path or query. */
function nameOfUrl(url: string): string {
  const [, host = "http", path = ""] = /\/\/(?:[^/]*@)?([^/?#]+)([^?#]*)/.exec(url) ?? [];
  return host + (/\/[a-z_-]{1,24}$/.exec(path)?.[0] ?? "");
}

const deedOf = ({ command, args, url, prompt, target, input }: Nameable) =>
  JSON.stringify([command, args, url, prompt, target, input]);

/** Hooks on one event that do different things get different names. One command under two matchers is one hook. */
export function withNames<Hook extends Nameable & { event: string }>(hooks: readonly Hook[]) {
  const named = hooks.map((hook) => ({ ...hook, name: shortNameOf(hook) }));
  for (const namesakes of groupBy(named, ({ event, name }) => `${event} ${name}`).values()) {
    const rivals = [...groupBy(namesakes, deedOf).values()];
    if (rivals.length === 1) continue;
    const marks = rivals.map(([hook]) => marksOf(hook));
    rivals.forEach((same, index) => {
      const isOwn = (mark: string) => marks.every((others, at) => at === index || !others.includes(mark));
      const mark = marks[index]?.find(isOwn) ?? index + 1;
      for (const hook of same) hook.name += ` (${mark})`;
    });
  }
  return named;
}

const marksOf = ({ command = "", args, statusMessage }: Nameable) => [
  ...(statusMessage ? [oneLine(statusMessage, MAX_LENGTH)] : []),
  ...markingWordsOf(command, args),
];
