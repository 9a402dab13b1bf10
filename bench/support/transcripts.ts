import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { loopStateText, promptRow, stopBlockRows, transcriptPath } from "@/cli/demo/client-files";
import { NEWEST_CLIENT } from "@/lib/claude/versions";
import { toolCall } from "./calls";
import { createChance } from "./chance";
import { prose } from "./text";

const DAY_MS = 86_400_000;
const PROJECTS = Array.from({ length: 100 }, (_, nth) => nth);
const LOOP_HOOK = "$CLAUDE_PLUGIN_ROOT/hooks/stop.sh";

export const projectPath = (world, nth: number) => join(world.root, "code", `project-${nth}`);

interface Shape {
  events?: number;
  /** With the rows in which the client repeats its requests. They yield no event, and are most of a real file. */
  bookkeeping?: boolean;
}

/** Writes the transcript of the nth past session, which is the same whenever it is asked for. */
export function writeSession(world, nth: number, shape: Shape = {}) {
  const chance = createChance(nth + 2);
  const [sessionId, cwd] = [chance.uuid(), projectPath(world, chance.favour(PROJECTS))];
  // Most are short, and the mean is 200.
  const wanted = shape.events ?? 20 + chance.below(chance.oneIn(10) ? 1760 : 200);
  const lines: string[] = [];
  let time = Date.now() - DAY_MS - wanted * 5000 - chance.below(60 * DAY_MS);
  let [events, uuid] = [0, null];

  /** `yields` is the number of events that the ingest makes of it. */
  function row(yields: number, ms: number, fields: object): void {
    const parentUuid = uuid;
    [events, time, uuid] = [events + yields, time + ms, chance.uuid()];
    const envelope = { parentUuid, uuid, timestamp: new Date(time), sessionId, cwd, isSidechain: false };
    lines.push(JSON.stringify({ ...fields, ...envelope, version: NEWEST_CLIENT, gitBranch: "main" }));
  }

  function say(yields: number, ...content: object[]): void {
    if (shape.bookkeeping) row(0, 5, { type: "api-request-blob", content: prose(chance, 6000) });
    const usage = { input_tokens: chance.below(9000), output_tokens: chance.below(900) };
    const message = { id: `msg_${chance.hex(24)}`, role: "assistant", model: "claude", content, usage };
    row(yields, 500 + chance.below(6000), { type: "assistant", message });
  }

  function callTool(): void {
    const call = toolCall(chance, cwd, chance.size(300, 1_000_000));
    const { tool_use_id, tool_response } = call;
    say(2, { type: "tool_use", id: tool_use_id, name: call.tool_name, input: call.tool_input });
    if (chance.oneIn(4)) row(1, 40, { type: "attachment", attachment: hookRun(call) });
    const is_error = chance.oneIn(30);
    const content = is_error ? `Exit code 1\n${prose(chance, 300)}` : JSON.stringify(tool_response);
    const message = { role: "user", content: [{ type: "tool_result", tool_use_id, content, is_error }] };
    row(1, chance.size(30, 60_000), { type: "user", message, toolUseResult: tool_response });
  }

  function hookRun({ tool_name, tool_use_id }) {
    const outcome = chance.oneIn(100)
      ? { type: "hook_non_blocking_error", exitCode: 127, stderr: "jq: command not found" }
      : { type: "hook_success", exitCode: 0, stdout: "checked" };
    const hook = { hookEvent: "PreToolUse", hookName: `PreToolUse:${tool_name}`, toolUseID: tool_use_id };
    const command = `${chance.pick(["guard", "lint", "audit"])}.sh`;
    return { ...outcome, ...hook, command, durationMs: chance.size(20, 9000) };
  }

  function turn(blockedWith?: string): void {
    for (let calls = 1 + chance.below(16); calls > 0 && events < wanted; calls--) callTool();
    say(1, { type: "text", text: prose(chance, chance.size(150, 5000)) });
    const toolUseID = chance.uuid();
    const hookInfos = [{ command: blockedWith ? LOOP_HOOK : "notify.sh", durationMs: chance.size(10, 900) }];
    if (blockedWith)
      for (const fields of stopBlockRows(toolUseID, LOOP_HOOK, blockedWith)) row(0.5, 20, fields);
    row(2, 20, { type: "system", subtype: "stop_hook_summary", toolUseID, hookInfos });
  }

  const loop = nth % 100 === 7 ? prose(chance, 80).replaceAll("\n", " ") : undefined;
  if (loop) row(1, 0, promptRow(`/ralph-loop ${loop}`));
  // Now and then a loop's state file is left behind.
  if (nth % 500 === 7)
    world.write(join(cwd, ".claude/ralph-loop.local.md"), loopStateText(loop, new Date(time)));
  while (events < wanted) {
    if (!loop) row(1, chance.below(120_000), promptRow(prose(chance, chance.size(60, 4000))));
    turn(loop);
  }

  mkdirSync(join(cwd, ".git"), { recursive: true });
  const text = `${lines.join("\n")}\n`;
  const path = world.write(transcriptPath(world.claudeDir, cwd, sessionId), text);
  utimesSync(path, new Date(time), new Date(time));
  return { sessionId, cwd, events, bytes: Buffer.byteLength(text), endedAt: time };
}
