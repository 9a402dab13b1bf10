import { join } from "node:path";
import type { HookRun } from "@/domain/hooks/run";
import type { Session } from "@/domain/sessions/session";
import { runOfResult } from "@/lib/claude/dispatch/answer";
import type { PastEvent } from "./past";

export const LOOP_HOOK = "$CLAUDE_PLUGIN_ROOT/hooks/stop.sh";

type Data = Record<string, unknown>;

/** Adds to a history the events that a session's doings leave. */
export class SessionBuilder {
  readonly id: string;
  private cwd: string;
  private calls = 0;

  constructor(
    readonly session: Session & { project: string },
    private readonly record: (kind: string, data: Data) => PastEvent,
  ) {
    this.id = session.id;
    this.cwd = session.project;
  }

  event(kind: string, data: Data = {}): this {
    const { at, tokens } = this.record(kind, { cwd: this.cwd, ...data });
    this.session.lastEventAt = at;
    this.session.tokens += tokens;
    return this;
  }

  cd(folder: string): this {
    this.cwd = folder;
    return this;
  }

  prompt(prompt: string): this {
    return this.event("UserPromptSubmit", { prompt });
  }

  reply(text = "Done."): this {
    return this.event("model.reply", { text, tokens: 100 });
  }

  /** A call that succeeds, with the runs of its PreToolUse hooks. */
  tool(name: string, input: Data, hooks: readonly Partial<HookRun>[] = []): this {
    const toolUseId = `toolu_${++this.calls}`;
    const call = { tool_name: name, tool_input: input, tool_use_id: toolUseId };
    this.reply("").event("PreToolUse", call);
    for (const run of hooks) this.hookRun({ event: "PreToolUse", tool: name, toolUseId, ...run });
    return this.event("PostToolUse", call);
  }

  bash(command: string, hooks?: readonly Partial<HookRun>[]): this {
    return this.tool("Bash", { command }, hooks);
  }

  write(file: string, content = "text"): this {
    return this.tool("Write", { file_path: join(this.session.project, file), content });
  }

  /** Its outcome, unless given, is what the client would make of its exit code and output. */
  hookRun(run: HookRun): this {
    return this.event("hook.run", { ...runOfResult(run), ...run });
  }

  stop(reply?: string): this {
    return this.reply(reply).event("Stop");
  }

  blocked(reason: string, command = LOOP_HOOK): this {
    return this.stop().event("stop.block", { reason, command });
  }

  end(reason = "other"): this {
    this.session.status = "ended";
    return this.event("SessionEnd", { reason });
  }

  die(): this {
    this.session.status = "dead";
    return this;
  }
}
