import { join } from "node:path";
import { unique } from "@/domain/collections";
import type { Finding } from "@/domain/findings/finding";
import type { SettingsChange } from "@/domain/hooks/settings";
import { digestOf } from "@/domain/kinds";
import type { Loop } from "@/domain/loops/loop";
import type { EnvFileState } from "@/domain/sessions/env";
import type { Session } from "@/domain/sessions/session";
import type { TaskVersion } from "@/domain/sessions/task";
import { hashId } from "@/domain/text/hash";
import { readExports } from "@/lib/claude/sessions/env-exports";
import { parseHookFile } from "@/lib/claude/settings/hook-file";
import { judgeTaskFile } from "@/lib/claude/tasks/validate";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import { rules } from "@/lib/findings/catalog";
import { type Rule, runRule } from "@/lib/findings/rule";
import { historyOf, type Past, type PastEvent } from "./past";
import { SessionBuilder } from "./session";

export const PROJECT = "/home/dev/shop";
export const CONFIG = "/home/dev/.claude";
export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

/** Between one event and the next. */
const STEP_MS = 100;
/** Between the last event and the look at the history: long enough for a Stop to be known unblocked. */
const SETTLE_MS = 10_000;

/** For the tests of rules: a history in memory, on a clock of its own, with no file and no database. */
export const createHistory = () => new HistoryBuilder();

class HistoryBuilder {
  readonly past: Past = {
    sessions: [],
    events: [],
    loops: [],
    tasks: [],
    settings: [],
    hookScripts: [],
    snapshots: { "carrier-gone": [], env: [], holders: [], traces: [] },
  };
  private clock = Date.parse("2026-03-02T09:00:00Z");

  /** What one rule finds in every work tree, or what all do. */
  findings(only?: Rule): Finding[] {
    const { sessions, loops, settings } = this.past;
    const worktrees = unique([...sessions, ...loops, ...settings].flatMap(({ worktree }) => worktree ?? []));
    return worktrees.flatMap((worktree) => {
      const history = historyOf(this.past, worktree, new Date(this.clock + SETTLE_MS));
      for (const loop of history.loops) Object.assign(loop, originOf(history, loop));
      return (only ? [only] : rules).flatMap((rule) => runRule(rule, history));
    });
  }

  wait(ms = STEP_MS): Date {
    this.clock += ms;
    return new Date(this.clock);
  }

  /** A live session that has just started. */
  session({ project = PROJECT, ...fields }: Partial<Session & { project: string }> = {}): SessionBuilder {
    const startedAt = this.wait();
    const session = {
      id: `${hashId(startedAt.toISOString()).slice(0, 8)}-0000-4000-8000-000000000000`,
      project,
      worktree: project,
      repository: project,
      status: "live",
      activity: "working",
      startedAt,
      lastEventAt: startedAt,
      title: null,
      branch: null,
      parentId: null,
      clientVersion: null,
      transcript: null,
      launches: null,
      goals: null,
      costUsd: null,
      eventCount: 0,
      tokens: 0,
      ...fields,
    } satisfies Session;
    this.past.sessions.push(session);
    const builder = new SessionBuilder(session, (kind, data) => this.record(session.id, kind, data));
    return builder.event("SessionStart", { source: "startup" });
  }

  /** A Ralph loop's state file that names no owner, unless `fields` say otherwise. It replaces any at its path. */
  loop(prompt: string, { folder = PROJECT, ...fields }: Partial<Loop> = {}): Loop {
    const loop: Loop = {
      id: `loop-${this.past.loops.length}`,
      path: join(folder, ".claude/ralph-loop.local.md"),
      folder,
      worktree: folder,
      plugin: "ralph-wiggum",
      prompt,
      status: "active",
      active: true,
      iteration: 1,
      maxIterations: 20,
      startedAt: this.wait(),
      declaredOwner: null,
      owner: null,
      cue: null,
      completionPromise: null,
      damage: null,
      inactiveSince: null,
      endedAt: null,
      endReason: null,
      ...fields,
    };
    const replaced = this.past.loops.find(({ path, status }) => path === loop.path && status === "active");
    if (replaced) this.endLoop(replaced, "replaced");
    this.past.loops.push(loop);
    this.record(null, "loop.start", { ...loop, loopId: loop.id });
    return loop;
  }

  endLoop(loop: Loop, endReason: string): void {
    Object.assign(loop, {
      status: endReason === "cancelled" ? "cancelled" : "ended",
      endReason,
      endedAt: this.wait(),
    });
  }

  /** A version of the project's settings file, or with `source: "user"` of the user's. */
  settings(content: string | object, { source = "project", ...fields }: Partial<SettingsChange> = {}): void {
    const folder = source === "project" || source === "local" ? PROJECT : null;
    const name = source === "local" ? "settings.local.json" : "settings.json";
    const { file = folder ? join(folder, ".claude", name) : join(CONFIG, name), plugin = null } = fields;
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    const change = {
      ...parseHookFile({ source, file, plugin }, text),
      folder,
      worktree: folder ?? CONFIG,
      home: "/home/dev",
      seenAt: this.clock,
      ...fields,
    };
    const { id, at } = this.record(null, "settings.change", change);
    this.past.settings.push({ ...change, event: { id, at, sessionId: null } });
  }

  /** A session's env files as they now are, by name, in the order in which the client sources them. */
  envFiles({ id: sessionId }: SessionBuilder, texts: Record<string, string>): void {
    const variants: string[] = [];
    const files = Object.entries(texts).map(([name, text]): EnvFileState => {
      const file = join(CONFIG, "session-env", sessionId, `${name}.sh`);
      const { exports, tornLine } = readExports(`${text}\n`);
      for (const found of exports) this.record(sessionId, "env.export", { ...found, file });
      variants.push(...exports.map(({ value }) => value));
      const numbered = exports.map((found) => ({ ...found, variant: variants.indexOf(found.value) }));
      return { file, bytes: text.length + 1, exports: numbered, partial: false, tornLine };
    });
    this.past.snapshots.env.push({ sessionId, at: this.wait(), data: { files } });
  }

  /** A version of a file in a session's task list. It overwrites any that the file held. */
  taskFile(
    { id: sessionId }: SessionBuilder,
    taskId: string,
    text: string,
    fields: Partial<TaskVersion> = {},
  ): TaskVersion {
    const { list = sessionId } = fields;
    const path = join(CONFIG, "tasks", list, `${taskId}.json`);
    const { value: task = null, fault = null } = judgeTaskFile(path, text, () => null);
    const event = task
      ? this.record(sessionId, "task.write", { list, path, task, writer: "unknown" })
      : this.record(sessionId, "json.rejected", { what: "task", place: path, text, ...fault });
    const version: TaskVersion = {
      id: `version-${event.id}`,
      eventId: event.id,
      writtenAt: event.at,
      sessionId,
      list,
      path,
      taskId,
      task,
      fault,
      text: task ? null : text,
      state: task ? "listed" : "invisible",
      writer: "unknown",
      writerSessionId: null,
      intent: null,
      replacedBy: null,
      removedAt: null,
      restoredAs: null,
      ...fields,
    };
    const replaced = this.past.tasks.findLast((other) => other.path === path);
    if (replaced) Object.assign(replaced, { state: "overwritten", replacedBy: version.id });
    this.past.tasks.push(version);
    return version;
  }

  private record(sessionId: string | null, kind: string, data: Record<string, unknown>): PastEvent {
    const agentId = typeof data.agent_id === "string" ? data.agent_id : null;
    const id = this.past.events.length + 1;
    const event = { id, at: this.wait(), sessionId, agentId, kind, data, ...digestOf(kind, data) };
    this.past.events.push(event);
    return event;
  }
}
