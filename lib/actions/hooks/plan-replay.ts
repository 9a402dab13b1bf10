import { getEvent } from "@/db/queries/events";
import { sourcesOf, triggerOfRun } from "@/db/queries/firing";
import { getSession } from "@/db/queries/sessions";
import { WITHHELD } from "@/domain/cleanup/retention";
import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { type Event, SHED, SHED_TEXT } from "@/domain/events/event";
import { isGoalOf } from "@/domain/hooks/goal";
import { commandOfHook, type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import { dataOf, isCustom, isOwnKind } from "@/domain/kinds";
import { shellQuote } from "@/domain/text/shell";
import { definitionsBehind, hooksOn } from "@/lib/claude/dispatch/match";
import type { HookCall } from "@/lib/claude/dispatch/run-hook";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { recordedVariables } from "@/lib/claude/settings/shell-prefix";
import { readSettings } from "@/lib/home/settings";
import { redact } from "@/lib/ingest/redact";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import type { Context } from "@/lib/runtime/context";

export type ReplayContext = Pick<Context, "db" | "claude" | "env" | "home">;

export interface ReplayOptions {
  /** Runs in place of the recorded hook. */
  command?: string;
  timeoutMs?: number;
}

export interface ReplayPlan extends HookCall {
  event: string;
  command: string;
  isAsync: boolean;
  recorded: HookRun | undefined;
  warnings: string[];
}

const DEFAULT_TIMEOUT_MS = 600_000;
const isRedacted = (text: string) => text.includes("[redacted]");

/** Works out from the log how the client ran a hook. It runs nothing. */
export function planReplay(context: ReplayContext, id: number, options: ReplayOptions): ReplayPlan {
  const { db, claude } = context;
  const logged = getEvent(db, id);
  if (!logged)
    throw new Refusal(`There is no event ${id}. \`hookscope events --kind hook.run\` lists the runs.`);
  const recorded = logged.kind === "hook.run" ? dataOf("hook.run", logged.data) : undefined;
  if (!recorded && (isOwnKind(logged.kind) || isCustom(logged.kind)))
    throw new Refusal(
      `Event ${id} is a ${logged.kind}, which no hook is given. Name a hook.run or a client's event.`,
    );
  const imported = sourcesOf(db, id).includes("import");
  if (imported && options.command === undefined) {
    throw new Refusal(
      `Event ${id} was imported from another machine, so its command is not run. To try a command of your own on its input, add --command.`,
    );
  }
  const session = getSession(db, logged.sessionId ?? "");
  if (options.command === undefined && isGoalOf(session, recorded?.command))
    throw new Refusal(
      `Event ${id} is the client's check of a /goal, which has no command. Give one with --command.`,
    );

  const event = recorded?.event ?? logged.kind;
  const { input, payload, warnings } = inputOf(context, logged, recorded);
  const project = imported ? process.cwd() : (session?.project ?? undefined);
  const cwd = imported ? project : (recorded?.cwd ?? payload?.cwd ?? project);
  if (!cwd) throw new Refusal(`The log does not say where event ${id} happened. Replay another event.`);
  if (!statOf(cwd)?.isDirectory())
    throw new Refusal(`The hook's directory, ${cwd}, is gone. Bring it back, then try again.`);
  if (imported) warnings.push("The event is from another machine, so this runs here, without its variables.");

  const { hooks } = inventoryHooks(claude, project);
  const tool = recorded?.tool ?? payload?.tool_name ?? "";
  const behind = recorded ? definedAs(recorded, hooks) : [];
  const named = hooks.filter((hook) => hook.event === event && commandOfHook(hook) === options.command);
  const [definition] = unique(behind.map(commandOfHook)).length === 1 ? behind : named;
  const command = options.command ?? commandOf(id, recorded, definition, hooksOn(event, tool, hooks));
  if (options.command === undefined && isRedacted(recorded?.command ?? "")) {
    warnings.push(
      definition
        ? `The command was redacted in the log, so it is taken from ${placeOfHook(definition)}.`
        : "The command was redacted in the log, and runs with [redacted] in place of a secret.",
    );
  }

  const needsRoot = command.includes("CLAUDE_PLUGIN_ROOT");
  const env = environmentOf(context.env, {
    CLAUDE_PROJECT_DIR: project ?? cwd,
    CLAUDE_CODE_SESSION_ID: logged.sessionId ?? undefined,
    CLAUDE_PLUGIN_ROOT: definition?.plugin?.root ?? (needsRoot ? context.env.CLAUDE_PLUGIN_ROOT : undefined),
    ...(imported ? {} : recorded?.env),
  });
  if (needsRoot && !env.CLAUDE_PLUGIN_ROOT)
    throw new Refusal(
      "The log does not say which plugin this is. Set CLAUDE_PLUGIN_ROOT to its folder, then try again.",
    );

  const limitMs = definition?.timeout ? definition.timeout * 1000 : recorded?.timeoutMs;
  return {
    ...{ event, command: redact(command), input, cwd, env, recorded, warnings },
    argv: (options.command === undefined && execForm(definition, env)) || ["/bin/sh", "-c", command],
    timeoutMs: options.timeoutMs ?? limitMs ?? DEFAULT_TIMEOUT_MS,
    isAsync: definition?.async ?? recorded?.via === "async",
  };
}

/** The tap's own copy, else the payload of the event that set the hook off. */
function inputOf({ db, home }: ReplayContext, logged: Event, recorded: HookRun | undefined) {
  if (recorded?.input !== undefined) {
    const warnings = [
      ...(recorded.inputRedacted ? [REDACTED_INPUT] : []),
      ...(recorded.shortened?.includes("input") ? [SHORTENED_INPUT] : []),
      ...(recorded.input === SHED_TEXT ? [SHED_INPUT] : []),
    ];
    return { input: recorded.input, warnings };
  }
  const trigger = recorded ? getEvent(db, triggerOfRun(db, logged.id) ?? 0) : logged;
  if (!trigger) {
    throw new Refusal(
      `The log has no ${recorded?.event} payload for event ${logged.id}. Run \`hookscope install --tap\` to record each hook's input.`,
    );
  }
  const { sessionId, kind, data } = trigger;
  const input = `${JSON.stringify({ session_id: sessionId, hook_event_name: kind, ...data })}\n`;
  const seenBy = sourcesOf(db, trigger.id);
  const warnings = [
    ...(seenBy.includes("transcript") && !seenBy.includes("payload") ? [REBUILT_INPUT] : []),
    ...(isRedacted(input) ? [REDACTED_INPUT] : []),
    ...(input.includes(WITHHELD) || readSettings(home).settings.metadataOnly ? [BARE_INPUT] : []),
    ...(SHED in data ? [SHED_INPUT] : []),
  ];
  return { input, payload: dataOf("payload", data), warnings };
}

const REDACTED_INPUT = "The input was redacted: the hook gets [redacted] in place of a secret.";
const SHORTENED_INPUT = "The input was shortened: the hook gets only its beginning, which is not valid JSON.";
const SHED_INPUT = "The input was shed for the size limit: the hook gets a placeholder for its tool content.";
const BARE_INPUT = "With metadataOnly set, an input is recorded without its prompts, commands and results.";
const REBUILT_INPUT =
  "The input is rebuilt from a transcript, and lacks some fields that the hook was given.";

/** Runs were redacted as they were logged, so definitions are compared in that form and returned whole. */
function definedAs(run: HookRun, hooks: readonly HookDefinition[]): HookDefinition[] {
  const { event, command: hook = "", via = "", tool = "", pluginRoot } = run;
  return hooks.filter(
    (one) =>
      (pluginRoot === undefined || one.plugin?.root === pluginRoot) &&
      definitionsBehind({ event, hook, via, tool }, [redact(one)]).length > 0,
  );
}

function commandOf(
  id: number,
  recorded: HookRun | undefined,
  definition: HookDefinition | undefined,
  applying: readonly HookDefinition[],
): string {
  if (definition?.command !== undefined) return commandOfHook(definition);
  if (definition || recorded?.via === "http")
    throw new Refusal(
      `Event ${id} is the run of a hook of type ${definition?.type ?? "http"}, which has no command. Give one with --command.`,
    );
  // A transcript names a prompt hook by its prompt, which no shell may be given.
  if (recorded?.command !== undefined && (recorded.input !== undefined || recorded.exitCode !== undefined))
    return recorded.command;

  const commands = applying.flatMap((hook) =>
    hook.command === undefined ? [] : redact(commandOfHook(hook)),
  );
  const offers = unique(recorded?.command === undefined ? commands : [recorded.command]).map(
    (command) => `\n  hookscope hooks replay ${id} --command ${shellQuote(command)}`,
  );
  const cause = !recorded
    ? "is not the run of a hook"
    : recorded.command === undefined
      ? "does not name its hook"
      : "names a hook that is in no settings file, and may be a prompt";
  throw new Refusal(
    `Event ${id} ${cause}. Say what to run with --command${offers.length > 0 ? `:${offers.join("")}` : "; no hook applies to it now."}`,
  );
}

/** With `args` the client uses no shell, and fills in its own variables itself. */
function execForm(definition: HookDefinition | undefined, env: Env): HookCall["argv"] | undefined {
  if (!definition?.args || definition.command === undefined) return undefined;
  const fill = (word: string) => word.replace(/\$\{(CLAUDE_\w+)\}/g, (whole, name) => env[name] ?? whole);
  return [fill(definition.command), ...definition.args.map(fill)];
}

/** The caller may be inside another session, whose variables must not reach the hook. */
function environmentOf(own: Env, recorded: Env): Env {
  const claudes = Object.fromEntries(recordedVariables.map((name) => [name, recorded[name]]));
  return {
    ...own,
    ...claudes,
    CLAUDECODE: "1",
    CLAUDE_CONFIG_DIR: recorded.CLAUDE_CONFIG_DIR ?? own.CLAUDE_CONFIG_DIR,
    // The client's pid may be another process's by now.
    CLAUDE_PID: String(process.pid),
  };
}
