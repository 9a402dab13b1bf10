import { unique } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import { toolArgument } from "@/domain/events/payload";
import type { History, Narrowing } from "@/domain/findings/history";
import type { PluginHook, StateFile } from "@/domain/loops/guard";
import { gist } from "./prompt-text";
import { pluginOf, REPORT_LAG_MS, SETUP_MS, startsIn } from "./starts";

/*
 * A finding may name the likeliest owner. The guard takes a hook away, so it accepts only a command that
 * has the state file's prompt in it and ran as the file was written.
 */

/** A command, skill or script that was given a state file's prompt. */
interface Claim {
  sessionId: string;
  at: Date;
  text: string;
  plugin: string | undefined;
}

export interface Provenance {
  owner: string;
  /** The owner, and any session that gave the same prompt at so like a time that it may be the owner instead. */
  claimants: string[];
  plugin: string | undefined;
}

type Written = Pick<StateFile, "prompt" | "startedAt" | "modifiedAt">;

/** `started_at` is cut to the second. */
const PRECISION_MS = 1000;
/** A Stop hook may run checks before it moves its counter. */
const REWRITE_MS = 60_000;

export function provenanceOf(history: History, file: Written, hook?: PluginHook): Provenance | undefined {
  const written = +(file.startedAt ?? file.modifiedAt);
  const around = (before: number) => ({
    from: new Date(written - before),
    to: new Date(written + REPORT_LAG_MS),
  });
  const claimsIn = (narrowing: Narrowing) =>
    commandsIn(history, narrowing, hook).filter(({ text }) => quotes(text, file.prompt));

  // A file that has no start time was last written by the command that made it, or by a step of its loop.
  const steps = file.startedAt ? [] : history.rows(["Stop", "PostToolUse"], around(REWRITE_MS));
  const running = unique(steps.flatMap(({ sessionId }) => sessionId ?? [])).flatMap((sessionId) =>
    claimsIn({ sessionId, to: new Date(written) }),
  );
  const recent = claimsIn(around(SETUP_MS));
  const turnGoesOn = ({ sessionId, at }: Claim) =>
    history.rows(["Stop", "SessionEnd"], { sessionId, from: at, to: new Date(written - PRECISION_MS) })
      .length === 0;

  const distance = ({ at }: Claim) => Math.abs(+at - written);
  const claims = [...recent.filter(turnGoesOn), ...running].sort((a, b) => distance(a) - distance(b));
  const [nearest] = claims;
  if (!nearest) return undefined;

  // After a wait, such as for a permission, the last command to be given need not be the last to have run.
  const reach = distance(nearest) > REPORT_LAG_MS ? Infinity : distance(nearest) + PRECISION_MS;
  const rivals = [...claims.filter((claim) => distance(claim) <= reach), ...running];
  const named = [...claims, ...recent].find(
    ({ sessionId, plugin }) => sessionId === nearest.sessionId && plugin,
  );
  return {
    owner: nearest.sessionId,
    claimants: unique(rivals.map(({ sessionId }) => sessionId)),
    plugin: named?.plugin,
  };
}

export const wordsOf = (text: string) =>
  ` ${gist(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

/** A plugin may drop some of a command's arguments, or put words of its own around them. */
export function quotes(text: string, prompt: string): boolean {
  const [given, kept] = [wordsOf(text), wordsOf(prompt)];
  if (kept.trim() === "") return false;
  return given.includes(kept) || (given.trim().split(" ").length >= 3 && kept.includes(given));
}

/** A plugin's own way to write its settings may well be given their text. */
const CONFIGURES = /[:/-](?:config|configure|settings?|prefs|preferences)$/;

function commandsIn(history: History, narrowing: Narrowing, hook?: PluginHook): Claim[] {
  const claim = ({ sessionId, at }: EventOf<string>, text = "", plugin?: string, name = ""): Claim[] =>
    sessionId === null || CONFIGURES.test(name) ? [] : [{ sessionId, at, text, plugin }];
  const commandOf = ({ data }: EventOf<"PreToolUse">) => toolArgument(data, "command") ?? "";
  const pluginIn = (script: string) =>
    hook && script.includes(`${hook.root}/`)
      ? hook.plugin
      : /\/plugins\/cache\/[^/]+\/([^/]+)\//.exec(script)?.[1];

  return [
    ...startsIn(history, narrowing).flatMap((start) => {
      const { event, form, text, name } = start;
      if (form === "prompt") return [];
      return claim(event, text, form === "script" ? pluginIn(text) : pluginOf(history, start), name);
    }),
    ...history.events(["UserPromptExpansion", "PreSkillShellCommand"], narrowing).flatMap((event) => {
      const { command_name: name = "", prompt } = event.data;
      const text = prompt?.replace(/^\S+/, "") ?? toolArgument(event.data, "command");
      return claim(event, text, /^([^:]+):/.exec(name)?.[1], name);
    }),
    // A plugin's script need not sound like a loop's.
    ...history.events(["PreToolUse"], { ...narrowing, tools: ["Bash"] }).flatMap((event) => {
      const plugin = pluginIn(commandOf(event));
      return plugin ? claim(event, commandOf(event), plugin) : [];
    }),
  ];
}
