import { basename, join } from "node:path";
import * as z from "zod";
import type { Observation } from "@/domain/events/observation";
import type { HookRun } from "@/domain/hooks/run";
import { isObject, parseJson } from "@/domain/text/json";
import { runOfResult } from "@/lib/claude/dispatch/answer";
import { measured } from "@/lib/claude/dispatch/measure";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { recordedVariables } from "@/lib/claude/settings/shell-prefix";
import { fieldsOf, type TapPart } from "@/lib/home/tap-files";
import { redact } from "@/lib/ingest/redact";
import { startOf } from "@/lib/ingest/shorten";
import { textOf } from "@/lib/platform/files";

/** Of each of a run's three texts. Every hook of an event keeps its own copy of the input. */
export const MAX_TAPPED_TEXT = 100_000;

const name = z.string().min(1).max(200);
const optionalName = name.optional().catch(undefined);
const inputHead = z.object({
  session_id: name,
  hook_event_name: name,
  agent_id: optionalName,
  tool_name: optionalName,
  tool_use_id: optionalName,
});

interface TappedRun {
  start: TapPart;
  /** Missing when the tap was killed with the hook. */
  end?: TapPart;
  out?: TapPart;
  err?: TapPart;
}

/** Undefined when the files do not say whose run it was. */
export function readTappedRun({
  start,
  end,
  out,
  err,
}: TappedRun): (Omit<Observation, "source" | "position"> & { data: HookRun }) | undefined {
  const [before, after] = [fieldsOf(start), fieldsOf(end)];
  const { command, cwd = "", input = "" } = before;
  const { value: payload } = parseJson(input);
  const { data: head } = inputHead.safeParse(payload);
  if (!head || command === undefined) return undefined;

  const event = head.hook_event_name;
  // Together, so that a secret of the input is known where the hook repeats it.
  const kept = redact({ input, stdout: out?.text ?? "", stderr: err?.text ?? "" });
  const env = Object.fromEntries(
    recordedVariables.flatMap((variable) => {
      const value = before[`env.${variable}`];
      return value ? [[variable, value]] : [];
    }),
  );
  const pluginRoot = env.CLAUDE_PLUGIN_ROOT;
  const exitCode = after.status && !after.signalled ? Number(after.status) : undefined;
  const run: HookRun = {
    command,
    event,
    tool: head.tool_name,
    subject: triggerOf(event, payload).subject,
    toolUseId: head.tool_use_id,
    exitCode,
    durationMs: end && Math.max(0, end.at.getTime() - start.at.getTime()),
    // The client cancels with SIGTERM, and then with SIGKILL, which takes the tap too.
    ...(after.cancelled || !end ? { outcome: "cancelled" } : judge(event, exitCode ?? 1, out?.text)),
    stdout: kept.stdout,
    stderr: kept.stderr,
    inputRedacted: kept.input !== input || undefined,
    plugin: pluginRoot && pluginName(pluginRoot),
    pluginRoot,
    cwd,
    env,
    stateBefore: stateIn(before.state, cwd),
    stateAfter: stateIn(after.state, cwd),
  };
  return {
    sessionId: head.session_id,
    agentId: head.agent_id,
    kind: "hook.run",
    at: (end ?? start).at,
    data: { ...measured(run), ...shorten(kept) },
  };
}

function judge(event: string, exitCode: number, stdout?: string): Pick<HookRun, "outcome" | "dropped"> {
  const { outcome, dropped } = runOfResult({ event, exitCode, stdout });
  return { outcome, dropped };
}

function shorten(texts: Record<"input" | "stdout" | "stderr", string>): Partial<HookRun> {
  const shortened = (["input", "stdout", "stderr"] as const).filter(
    (text) => texts[text].length > MAX_TAPPED_TEXT,
  );
  const cut = Object.fromEntries(shortened.map((text) => [text, startOf(texts[text], MAX_TAPPED_TEXT)]));
  return { ...texts, ...cut, shortened: shortened.length > 0 ? shortened : undefined };
}

/** An installed plugin's folder is named after its version. */
function pluginName(root: string): string {
  const { value } = parseJson(textOf(join(root, ".claude-plugin", "plugin.json")) ?? "");
  if (isObject(value) && typeof value.name === "string") return value.name;
  return /\/plugins\/cache\/[^/]+\/([^/]+)\/[^/]+\/?$/.exec(root)?.[1] ?? basename(root);
}

const COUNTER = /(?:^|[{,])\s*"?(?:iteration|reinforcement_count)"?\s*:\s*"?(\d{1,15})/;

/** A line for each file, then `file:line` for each of its lines that names a counter. */
function stateIn(note: string | undefined, cwd: string): HookRun["stateBefore"] {
  const lines = note?.split("\n").filter(Boolean);
  return lines
    ?.filter((line) => !line.includes(":"))
    .map((file) => {
      const quoted = lines.flatMap((line) =>
        line.startsWith(`${file}:`) ? line.slice(file.length + 1) : [],
      );
      const [count] = quoted.flatMap((line) => COUNTER.exec(line)?.[1] ?? []);
      return { path: join(cwd, file), iteration: count === undefined ? null : Number(count) };
    });
}
