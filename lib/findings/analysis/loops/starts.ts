import type { EventOf } from "@/domain/events/event";
import { isNotification } from "@/domain/events/notification";
import { fileOf, toolArgument } from "@/domain/events/payload";
import type { History, Narrowing } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { loopWords } from "@/domain/loops/openings";
import { isOwnLoop, OWN_PLUGIN } from "@/domain/loops/own-loop";
import { gist } from "./prompt-text";

/** Something a session did that may have started a loop. */
export interface Start {
  event: EventOf<string>;
  sessionId: string;
  /** A `command` has the prompt as its arguments; a `script` has it somewhere; a `prompt` is plain words. */
  form: "command" | "script" | "prompt";
  /** For people: the command, or the tool that ran the script. */
  name: string;
  text: string;
  /** Its own name or flags say that it starts a loop. */
  loopLike: boolean;
}

export const soundsLikeLoop = (text: string) => loopWords.some((word) => text.toLowerCase().includes(word));

const STATE_FILE = /(?:\.local|\.state)\.md|-state\.json/;
const WRITES_STATE = new RegExp(`(?:>|\\btee )\\s*\\S{0,300}(?:${STATE_FILE.source})`);
const LOOP_FLAG = /--(?:max-iterations|completion-promise)\b/;

/** Only what was no plain prompt, which is far less to read. Oldest first. */
export const commandsAndScriptsIn = (history: History, narrowing: Narrowing): Start[] =>
  startsIn(history, { ...narrowing, openings: true }).filter(({ form }) => form !== "prompt");

/** Oldest first. */
export function startsIn(history: History, narrowing: Narrowing): Start[] {
  const prompts = history
    .events(["UserPromptSubmit"], narrowing)
    .filter(({ data }) => !isNotification(data.prompt))
    .map(fromPrompt);
  const calls = history.events(["PreToolUse"], { ...narrowing, openings: true }).map(fromCall);
  return [...prompts, ...calls].flatMap((start) => start ?? []).sort((a, b) => +a.event.at - +b.event.at);
}

function fromPrompt(event: EventOf<"UserPromptSubmit">): Start | undefined {
  const { prompt = "" } = event.data;
  const [, name, args = ""] = /^(\/[\w:.-]+)(?:\s+(.*))?$/s.exec(prompt.trim()) ?? [];
  return name ? start(event, "command", name, args) : start(event, "prompt", "a prompt", prompt);
}

function fromCall(event: EventOf<"PreToolUse">): Start | undefined {
  const argument = (name: string) => toolArgument(event.data, name) ?? "";
  const { tool_name: tool = "" } = event.data;
  if (tool === "Skill") return start(event, "command", `/${argument("skill")}`, argument("args"));
  if (tool === "Write") {
    return STATE_FILE.test(fileOf(event.data) ?? "")
      ? start(event, "script", tool, argument("content"))
      : undefined;
  }

  // Reading or searching a loop's files mentions its prompt too. Only running or writing them starts one.
  const command = argument("command");
  const programs = command
    .split(/&&|;|\n/)
    .map((part) => /^\s*(?:(?:ba)?sh |node )?("[^"]*"|\S+)/.exec(part)?.[1]);
  const runsLoop = programs.some((program) => soundsLikeLoop(program?.split("/").at(-1) ?? ""));
  const starts = runsLoop || WRITES_STATE.test(command) || / loop start /.test(command);
  return starts ? start(event, "script", tool, command) : undefined;
}

function start(event: EventOf<string>, form: Start["form"], name: string, text: string): Start | undefined {
  if (event.sessionId === null || /cancel|help|^\/goal$/.test(name)) return undefined;
  const loopLike =
    form === "script" || (form === "command" && (soundsLikeLoop(name) || LOOP_FLAG.test(text)));
  return { event, sessionId: event.sessionId, form, name, text, loopLike };
}

/** A state file can be written this long before the client reports the command that wrote it. */
export const REPORT_LAG_MS = 5000;
/** And this long after it, when the model or a permission prompt stands in between. */
export const SETUP_MS = 600_000;

/** What wrote a state file: the last start that had its prompt, else the only loop command of that moment. */
export function startOfLoop(history: History, loop: Pick<Loop, "prompt" | "startedAt">): Start | undefined {
  const began = loop.startedAt.getTime();
  const starts = startsIn(history, { from: new Date(began - SETUP_MS), to: new Date(began + REPORT_LAG_MS) });
  const prompt = gist(loop.prompt);

  const quoting = starts.filter(({ text }) => prompt !== "" && gist(text).includes(prompt));
  const likely = quoting.some(({ loopLike }) => loopLike)
    ? quoting.filter(({ loopLike }) => loopLike)
    : quoting;
  const distance = ({ event }: Start) => Math.abs(event.at.getTime() - began);
  const [nearest] = likely.sort((a, b) => distance(a) - distance(b));
  if (nearest) return nearest;

  const timely = starts.filter((start) => start.loopLike && distance(start) <= REPORT_LAG_MS);
  return new Set(timely.map(({ sessionId }) => sessionId)).size === 1 ? timely[0] : undefined;
}

/** The plugin whose command this was. A payload has the command as it was typed, which may leave that out. */
export function pluginOf(history: History, { name, event, sessionId, form }: Start): string | undefined {
  const prefix = (command = "") => /^\/?([^:]+):/.exec(command)?.[1];
  if (form !== "command" || prefix(name)) return prefix(name);
  const [from, to] = [-REPORT_LAG_MS, REPORT_LAG_MS].map((ms) => new Date(+event.at + ms));
  const expansions = history.events(["UserPromptExpansion"], { sessionId, from, to });
  return prefix(
    expansions.find(({ data }) => data.command_name?.endsWith(`:${name.slice(1)}`))?.data.command_name,
  );
}

/** Whose a loop is, and which plugin's. One of ours has no owner but the session that has claimed it. */
export function originOf(
  history: History,
  loop: Pick<Loop, "plugin" | "declaredOwner" | "prompt" | "startedAt">,
): Pick<Loop, "owner" | "plugin"> {
  const start = isOwnLoop(loop) ? undefined : startOfLoop(history, loop);
  const named = start?.loopLike ? pluginOf(history, start) : undefined;
  return {
    owner: loop.declaredOwner ?? start?.sessionId ?? null,
    plugin: named && named !== OWN_PLUGIN ? named : loop.plugin,
  };
}
