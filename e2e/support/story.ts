import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loopStateText, promptRow, stopBlockRows, transcriptPath } from "@/cli/demo/client-files";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { listLoops } from "@/db/queries/loops";
import { listSessions } from "@/db/queries/sessions";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { readProcess, thisMachine } from "@/lib/platform/processes";
import { openContext } from "@/lib/runtime/open";
import { createSandbox } from "./sandbox";

export const STATE = ".claude/ralph-loop.local.md";
export const LOOP_HOOK = "$CLAUDE_PLUGIN_ROOT/hooks/stop.sh";

/**
 * For unit tests: sessions that act on a clock of their own, and leave the spool files and transcript rows
 * that a real client would. Those go through the real ingest into a real database.
 *
 * With `deferred`, nothing is written until the test calls the functions in `pending.payloads` and `.rows`.
 */
export function createStory({ deferred = false, start = Date.now() - 3_600_000 } = {}) {
  const sandbox = createSandbox();
  const context = openContext(sandbox.env);
  onTestFinished(sandbox.remove);

  let clock = start;
  let files = 0;
  function tick(ms = 100) {
    clock += ms;
    return new Date(clock);
  }
  const pending = { payloads: [], rows: [] };
  const perform = (source, write) => (deferred ? pending[source].push(write) : write());

  function writeAt(path, content, at = tick()) {
    sandbox.write(path, content);
    utimesSync(path, at, at);
    return path;
  }

  /** Puts any text in the spool, as the recorder would. */
  function spool(body, trailer = { type: "payload" }, at = tick()) {
    const fields = Object.entries(trailer).map(([name, value]) => `${name}=${value}\0`);
    const path = join(context.home.spool, `4194304.${++files}`);
    perform("payloads", () => writeAt(path, `${body}\0hookscope\0${fields.join("")}end\n`, at));
  }

  /** `hooks: false` is a session from before the install. A `live` one is held by this very process. */
  function session({ id = randomUUID(), project = sandbox.project, hooks = true, live = false } = {}) {
    const transcript = transcriptPath(sandbox.claudeDir, project, id);
    const state = { cwd: project, serial: 0 };
    const nextId = (prefix) => `${prefix}_${id}_${++state.serial}`;

    function payload(event, fields = {}) {
      const body = {
        session_id: id,
        transcript_path: transcript,
        cwd: state.cwd,
        hook_event_name: event,
        ...fields,
      };
      const at = tick();
      if (hooks) spool(JSON.stringify(body), { type: "payload", event, project }, at);
    }

    function row(type, fields) {
      const line = JSON.stringify({
        type,
        uuid: nextId("row"),
        timestamp: tick(),
        sessionId: id,
        cwd: state.cwd,
        ...fields,
      });
      perform("rows", () => {
        mkdirSync(dirname(transcript), { recursive: true });
        appendFileSync(transcript, `${line}\n`);
      });
    }

    const fact = (kind, data) => spool(JSON.stringify({ sessionId: id, kind, data }), { type: "fact" });
    const say = (...content) =>
      row("assistant", {
        message: { id: nextId("msg"), content, usage: { input_tokens: 90, output_tokens: 10 } },
      });

    const self = {
      id,
      transcript,
      payload,
      row,
      fact,
      cd(folder) {
        state.cwd = folder;
        return self;
      },
      prompt(prompt) {
        payload("UserPromptSubmit", { prompt });
        row("user", promptRow(prompt));
        return self;
      },
      tool(name, input, response = {}) {
        const call = { tool_name: name, tool_input: input, tool_use_id: nextId("toolu") };
        say({ type: "tool_use", id: call.tool_use_id, name, input });
        payload("PreToolUse", call);
        payload("PostToolUse", { ...call, tool_response: response });
        const content = [{ type: "tool_result", tool_use_id: call.tool_use_id, content: "ok" }];
        row("user", { message: { content }, toolUseResult: response });
        return self;
      },
      write: (file, content = "text") => self.tool("Write", { file_path: join(project, file), content }),
      /** Replies and tries to stop. With a `reason`, a hook blocks it. */
      stop({ reason = undefined, command = LOOP_HOOK, reply = "Done." } = {}) {
        const toolUseID = nextId("firing");
        say({ type: "text", text: reply });
        payload("Stop");
        if (reason !== undefined) {
          for (const fields of stopBlockRows(toolUseID, command, reason)) row(fields.type, fields);
        }
        row("system", { subtype: "stop_hook_summary", toolUseID, hookInfos: [{ command, durationMs: 5 }] });
        return self;
      },
      blocked: (reason, command = LOOP_HOOK) => self.stop({ reason, command }),
      end(reason = "other") {
        payload("SessionEnd", { reason });
        return self;
      },
    };

    payload("SessionStart", { source: "startup" });
    if (live)
      fact("note.process", { pid: process.pid, start: readProcess(process.pid).start, ...thisMachine() });
    return self;
  }

  function loopFile(prompt, { path = STATE, project = sandbox.project, ...fields } = {}) {
    return writeAt(join(project, path), loopStateText(prompt, tick(), fields));
  }

  /** As much of an install as rules and actions look for. */
  function install() {
    const hooks = { Stop: [{ hooks: [{ type: "command", command: ownCommand("Stop") }] }] };
    sandbox.write(join(sandbox.claudeDir, "settings.json"), JSON.stringify({ hooks }));
    sandbox.write(join(context.claude.scripts, "record.sh"), "");
  }

  const caughtUp = (read) => async (filter?) => {
    await context.update("everything");
    return read(filter);
  };

  return {
    ...sandbox,
    context,
    pending,
    tick,
    spool,
    writeAt,
    session,
    loopFile,
    install,
    spooled: () => readdirSync(context.home.spool),
    events: caughtUp((filter) => listEvents(context.db, filter).items),
    sessions: caughtUp((filter) => listSessions(context.db, filter).items),
    loops: caughtUp((filter) => listLoops(context.db, filter)),
    /** All of them, or those of one kind. */
    findings: caughtUp((kind) =>
      listFindings(context.db).items.filter((found) => !kind || found.kind === kind),
    ),
  };
}
