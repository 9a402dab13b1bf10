import { randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { NEWEST_CLIENT } from "@/lib/claude/versions";
import { stopBlockRows, type TranscriptRow, transcriptPath } from "./client-files";
import type { Clock } from "./clock";
import { askOtherHooks, attachmentRows, blockOf, halts, type Run, runOwnHooks } from "./hooks";
import type { Project } from "./project";
import { tapRuns } from "./tap";
import type { Tool } from "./tools";
import { put, type World } from "./world";

/** What a session and its subagents have in common. */
export interface Seat {
  world: World;
  clock: Clock;
  project: Project;
  sessionId: string;
  pid: number | undefined;
  cwd: string;
}

export const newId = (prefix: string) => prefix + randomBytes(8).toString("hex");

/** One conversation with the model, a session's or a subagent's: its payloads and its transcript. */
export class Thread {
  tokens = 0;
  private blocked = false;

  constructor(
    readonly seat: Seat,
    private readonly agent?: { agent_id: string; agent_type: string },
  ) {}

  get taskFolder(): string {
    return join(this.seat.world.claude.tasks, this.seat.sessionId);
  }

  /** Gives an event to every hook, and writes down what the others answered. */
  fire(event: string, fields: Record<string, unknown> = {}, firing: string = randomUUID()): Run[] {
    const { world, clock, project, sessionId, pid, cwd } = this.seat;
    const head = {
      session_id: sessionId,
      transcript_path: this.sessionTranscript,
      cwd,
      hook_event_name: event,
    };
    const payload = { ...head, ...this.agent, ...fields };
    const at = clock.pass();
    const own = runOwnHooks(world, payload, { project: project.path, pid }, at);
    const ask = () => askOtherHooks(world, project.hooks, payload, at);
    const others = project.tapped ? tapRuns(world, payload, at, ask) : ask();
    clock.pass(Math.max(0, ...others.map(({ ms }) => ms)));
    this.note(...others.flatMap((run) => attachmentRows(run, event, firing)));
    return [...own, ...others];
  }

  /** Appends rows to the transcript. */
  note(...rows: TranscriptRow[]): this {
    const { clock, project, sessionId, cwd } = this.seat;
    const path = this.agent
      ? this.sessionTranscript.replace(/\.jsonl$/, `/subagents/agent-${this.agent.agent_id}.jsonl`)
      : this.sessionTranscript;
    for (const row of rows) {
      const at = clock.pass(2);
      const head = { uuid: randomUUID(), timestamp: at, sessionId, cwd, version: NEWEST_CLIENT };
      put(path, `${JSON.stringify({ ...head, gitBranch: project.branch, ...row })}\n`, { at, flag: "a" });
    }
    return this;
  }

  say(text: string): this {
    return this.reply({ type: "text", text });
  }

  /** Calls tools, one after the other. */
  use(...tools: Tool[]): this {
    for (const tool of tools) this.begin(tool)();
    return this;
  }

  /** Starts a call, and returns the way to finish it. A hook may refuse it. */
  begin(tool: Tool): () => void {
    const { clock, cwd } = this.seat;
    const { name, input, ms, error, run } = tool({ cwd, taskFolder: this.taskFolder });
    const id = newId("toolu_");
    const call = { tool_name: name, tool_input: input, tool_use_id: id };
    const result = (block: object, toolUseResult?: unknown) =>
      this.note({
        type: "user",
        message: { content: [{ type: "tool_result", tool_use_id: id, ...block }] },
        toolUseResult,
      });

    this.reply({ type: "tool_use", id, name, input });
    const refusal = this.fire("PreToolUse", call, id).find((run) => blockOf(run) !== undefined);
    if (refusal) {
      result({
        is_error: true,
        content: `PreToolUse:${name} hook error: [${refusal.command}]: ${blockOf(refusal)}`,
      });
      return () => {};
    }

    const began = clock.pass(0);
    return () => {
      const at = clock.pass(ms);
      const ended = { ...call, duration_ms: at.getTime() - began.getTime() };
      if (error) {
        this.fire("PostToolUseFailure", { ...ended, error }, id);
        result({ is_error: true, content: error });
      } else {
        const response = run(at);
        this.fire("PostToolUse", { ...ended, tool_response: response }, id);
        result({ content: "Done." }, response);
      }
    };
  }

  /** Replies and tries to stop. False when a hook keeps it going. */
  stop(reply: string): boolean {
    const firing = randomUUID();
    const fields = { stop_hook_active: this.blocked, last_assistant_message: reply };
    const runs = this.say(reply).fire(this.agent ? "SubagentStop" : "Stop", fields, firing);
    const blocks = runs.flatMap((run) => {
      const reason = blockOf(run);
      return reason === undefined ? [] : stopBlockRows(firing, run.command, reason);
    });
    const preventedContinuation = runs.some(halts);
    const hookInfos = runs.map(({ command, ms }) => ({ command, durationMs: ms }));
    this.note(...blocks, {
      type: "system",
      subtype: "stop_hook_summary",
      toolUseID: firing,
      hookInfos,
      preventedContinuation,
    });
    this.blocked = blocks.length > 0 && !preventedContinuation;
    return !this.blocked;
  }

  private get sessionTranscript(): string {
    const { world, project, sessionId } = this.seat;
    return transcriptPath(world.claude.config, project.path, sessionId);
  }

  /** A longer reply takes more time and more tokens. */
  private reply(block: object): this {
    const output_tokens = 40 + Math.round(JSON.stringify(block).length / 3);
    const usage = { input_tokens: 6, cache_creation_input_tokens: 900 + 7 * output_tokens, output_tokens };
    this.tokens += usage.input_tokens + usage.cache_creation_input_tokens + output_tokens;
    this.seat.clock.pass(600 + 22 * output_tokens);
    return this.note({ type: "assistant", message: { id: newId("msg_"), content: [block], usage } });
  }
}
