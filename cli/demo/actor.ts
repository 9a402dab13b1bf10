import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { promptRow } from "./client-files";
import { newId, type Seat, Thread } from "./thread";
import { type Tool, tool } from "./tools";
import { put } from "./world";

export interface ActorOptions {
  title?: string;
  /** Another actor's id puts that session in a second process. */
  id?: string;
  forkOf?: Actor;
}

export interface Subagent {
  type: string;
  task: string;
  calls: Tool[];
  report: string;
}

const USD_PER_TOKEN = 0.000_012;

/** A session in a process of its own. It stays live until it ends or dies. */
export class Actor extends Thread {
  readonly id: string;
  private readonly standIn: ChildProcess;

  constructor(stage: Pick<Seat, "world" | "clock" | "project">, { title, id, forkOf }: ActorOptions = {}) {
    const standIn = stage.world.standIn();
    super({ ...stage, sessionId: id ?? randomUUID(), pid: standIn.pid, cwd: stage.project.path });
    this.id = this.seat.sessionId;
    this.standIn = standIn;
    this.fire("SessionStart", { source: id || forkOf ? "resume" : "startup" });
    if (forkOf) this.note({ type: "system", forkedFrom: { sessionId: forkOf.id } });
    if (title) this.note({ type: "ai-title", aiTitle: title });
  }

  wait(ms: number): this {
    this.seat.clock.pass(ms);
    return this;
  }

  prompt(prompt: string): this {
    this.wait(6000).fire("UserPromptSubmit", { prompt });
    return this.note(promptRow(prompt));
  }

  /** A whole turn, for one whose end no hook blocks. */
  turn(prompt: string, calls: Tool[], reply: string): this {
    this.prompt(prompt)
      .use(...calls)
      .stop(reply);
    return this;
  }

  /** Runs subagents side by side. */
  delegate(...subagents: Subagent[]): this {
    const works = subagents.map(({ type, task, calls, report }) => {
      const agentId = newId("a");
      const input = { subagent_type: type, description: task, prompt: task };
      const response = { status: "completed", agentId, content: [{ type: "text", text: report }] };
      const finish = this.begin(tool("Agent", input, response));
      return () => {
        const thread = new Thread(this.seat, { agent_id: agentId, agent_type: type });
        thread.fire("SubagentStart");
        thread
          .note(promptRow(task))
          .use(...calls)
          .stop(report);
        this.tokens += thread.tokens;
        finish();
      };
    });
    this.seat.clock.together(works);
    return this;
  }

  /** Starts a call that needs the user's permission. Returns the way to grant it. */
  askPermission(call: Tool): () => void {
    const finish = this.begin(call);
    const { name, input } = call({ cwd: this.seat.cwd, taskFolder: this.taskFolder });
    this.fire("PermissionRequest", { tool_name: name, tool_input: input });
    const message = `Claude needs your permission to use ${name}`;
    this.fire("Notification", { notification_type: "permission_prompt", message });
    return finish;
  }

  /** Writes a file behind the client's back, as a hook or a script would. */
  leave(path: string, text: string): this {
    put(path, text, { at: this.seat.clock.pass() });
    return this;
  }

  /** A file in the session's own scratch folder. */
  scratch(name: string, text: string): this {
    return this.leave(join(this.seat.world.claude.sessionFolders, this.id, name), text);
  }

  /** What a command that ran in the background printed, in the client's temp folder. */
  taskOutput(name: string, text: string): this {
    const [temp = ""] = this.seat.world.claude.temp;
    const project = this.seat.project.path.replace(/\W/g, "-");
    return this.leave(join(temp, project, this.id, "tasks", `${name}.output`), text);
  }

  end(reason = "prompt_input_exit"): this {
    this.wait(9000).note({ type: "cost-state", totalCostUSD: this.tokens * USD_PER_TOKEN });
    this.fire("SessionEnd", { reason });
    return this.die();
  }

  /** Its process goes, and says nothing. */
  die(): this {
    this.standIn.kill("SIGKILL");
    return this;
  }

  /** From now on a container holds it, whose processes cannot be seen from here. */
  moveToContainer(): this {
    const registration = { pid: 7, sessionId: this.id, pidDomain: "devcontainer" };
    return this.leave(
      join(this.seat.world.claude.registry, `${this.seat.pid}.json`),
      JSON.stringify(registration),
    ).die();
  }
}
