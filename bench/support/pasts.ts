import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { LOOP_STATE, loopStateText, promptRow, stopBlockRows, transcriptPath } from "@/cli/demo/client-files";
import { homePaths } from "@/lib/home/paths";
import { spoolObservation, writeSpoolRecord } from "@/lib/home/spool";
import { readProcess, thisMachine } from "@/lib/platform/processes";
import { toolCall } from "./calls";
import { type Chance, createChance } from "./chance";
import { prose } from "./text";

/* Ways in which one project's history grows long, each with a live session that goes on. */

const LOOP_HOOK = "$CLAUDE_PLUGIN_ROOT/hooks/stop.sh";
const STEP_MS = 1000;
const CALLS_A_TURN = 6;
/** A reply and two events a call, then a reply, a Stop, its hook's run and its block. */
const EVENTS_AN_ITERATION = 3 * CALLS_A_TURN + 4;

/** What the live session does next. */
export interface Present {
  call(): void;
  turn(): void;
}

/** A session that writes its transcript on a clock of the past and, once it is live, its payloads too. */
function sessionIn(world, chance: Chance, clock: { at: number }) {
  const [id, cwd, home] = [chance.uuid(), world.project, homePaths(world.env)];
  const transcript = transcriptPath(world.claudeDir, cwd, id);
  mkdirSync(dirname(transcript), { recursive: true });
  let isLive = false;

  function row(fields: object): void {
    clock.at += STEP_MS;
    const timestamp = new Date(isLive ? Date.now() : clock.at);
    const envelope = { uuid: chance.uuid(), timestamp, sessionId: id, cwd, version: "2.1.358" };
    appendFileSync(transcript, `${JSON.stringify({ ...fields, ...envelope })}\n`);
  }

  function payload(event: string, fields: object): void {
    const body = { session_id: id, transcript_path: transcript, cwd, hook_event_name: event, ...fields };
    if (isLive) writeSpoolRecord(home, JSON.stringify(body), { type: "payload", event, project: cwd });
  }

  function say(...content: object[]): void {
    const usage = { input_tokens: chance.below(9000), output_tokens: chance.below(900) };
    row({ type: "assistant", message: { id: `msg_${chance.hex(24)}`, content, usage } });
  }

  function call({ tool_response, ...call } = toolCall(chance, cwd, 120)): void {
    const { tool_use_id, tool_name: name, tool_input: input } = call;
    say({ type: "tool_use", id: tool_use_id, name, input });
    payload("PreToolUse", call);
    payload("PostToolUse", { ...call, tool_response });
    const content = [{ type: "tool_result", tool_use_id, content: "ok" }];
    row({ type: "user", message: { content }, toolUseResult: tool_response });
  }

  return {
    id,
    call,
    work(calls = CALLS_A_TURN): void {
      for (let nth = 0; nth < calls; nth++) call();
    },
    write(file: string): void {
      const tool_input = { file_path: join(cwd, file), content: prose(chance, 60) };
      call({ tool_name: "Write", tool_use_id: `toolu_${chance.hex(24)}`, tool_input, tool_response: {} });
    },
    prompt(prompt = prose(chance, 80)): void {
      payload("UserPromptSubmit", { prompt });
      row(promptRow(prompt));
    },
    failHook(): void {
      const failure = { type: "hook_non_blocking_error", exitCode: 127, stderr: "jq: command not found" };
      const hook = { hookEvent: "PreToolUse", toolUseID: chance.uuid(), command: "lint.sh", durationMs: 9 };
      row({ type: "attachment", attachment: { ...failure, ...hook } });
    },
    hear(content: string): void {
      const hook = {
        hookEvent: "UserPromptSubmit",
        toolUseID: chance.uuid(),
        command: "recall.sh",
        exitCode: 0,
      };
      row({ type: "attachment", attachment: { type: "hook_success", ...hook, content, stdout: content } });
    },
    stop(blockedWith?: string): void {
      const toolUseID = chance.uuid();
      say({ type: "text", text: prose(chance, 120) });
      payload("Stop", {});
      if (blockedWith) stopBlockRows(toolUseID, LOOP_HOOK, blockedWith).forEach(row);
      const hookInfos = [{ command: blockedWith ? LOOP_HOOK : "notify.sh", durationMs: 20 }];
      row({ type: "system", subtype: "stop_hook_summary", toolUseID, hookInfos });
    },
    /** It is held by this very process. */
    goLive(): void {
      const holder = { pid: process.pid, start: readProcess(process.pid).start, ...thisMachine() };
      spoolObservation(home, id, { kind: "note.process", data: holder });
      isLive = true;
    },
  };
}

function begin(world) {
  mkdirSync(join(world.project, ".git"), { recursive: true });
  const [chance, clock] = [createChance(1), { at: Date.now() - 5 * 86_400_000 }];
  return { chance, clock, session: () => sessionIn(world, chance, clock) };
}

function promptedTurns(session: ReturnType<typeof sessionIn>): Present {
  session.goLive();
  return {
    call: () => session.call(),
    turn() {
      session.prompt();
      session.work();
      session.stop();
    },
  };
}

/**
 * It has no limit, so all along there is an open finding that counts its blocks and its tokens. Another session
 * changes a file halfway through, and stays open.
 */
export function longLoop(world, events: number): Present {
  const { clock, session } = begin(world);
  const [owner, bystander, task, startedAt] = [
    session(),
    session(),
    "Move every table to the new schema",
    new Date(clock.at),
  ];
  let iteration = 1;
  const saveState = () =>
    world.write(
      join(world.project, LOOP_STATE),
      loopStateText(task, startedAt, { iteration, session_id: owner.id }),
    );
  function iterate(): void {
    owner.work();
    owner.stop(task);
    iteration += 1;
  }

  owner.prompt(`/ralph-loop ${task}`);
  while (iteration <= events / EVENTS_AN_ITERATION / 2) iterate();
  bystander.prompt();
  bystander.write("NOTES.md");
  bystander.stop();
  bystander.goLive();
  while (iteration <= events / EVENTS_AN_ITERATION) iterate();
  saveState();
  owner.goLive();
  return {
    call: () => owner.call(),
    turn() {
      iterate();
      saveState();
    },
  };
}

/** Two at a time, and in one of ten a hook fails. */
export function manySessions(world, sessions: number): Present {
  const { chance, session } = begin(world);
  for (let nth = 0; nth < sessions; nth += 2) {
    const pair = [session(), session()];
    for (const one of [...pair, ...pair]) {
      one.prompt();
      one.work(2);
      if (chance.oneIn(20)) one.failHook();
      one.stop();
    }
  }
  return promptedTurns(session());
}

/** Two at a time. Hooks add context and block in every turn, each time with new words, whose origin is looked for. */
export function manyAnswers(world, sessions: number): Present {
  const { chance, session } = begin(world);
  // A whole slice would now and then be another session's too, and rightly be put down to it.
  const words = (count: number) =>
    Array.from({ length: count }, () => prose(chance, 60).split(" ")[3]).join(" ");
  function turnOf(one: ReturnType<typeof sessionIn>): void {
    one.prompt();
    one.hear(`Follow the conventions of this repository. ${words(30)}`);
    one.write(`src/${chance.hex(8)}.ts`);
    one.stop(`Mend this first: ${words(15)}`);
    one.stop();
  }
  for (let nth = 0; nth < sessions; nth += 2) [session(), session()].forEach(turnOf);
  const [bystander, live] = [session(), session()];
  turnOf(bystander);
  bystander.goLive();
  live.goLive();
  return { call: () => live.call(), turn: () => turnOf(live) };
}

/** Two sessions that race for ten new files in every turn. One of them goes on. */
export function manyFindings(world, findings: number): Present {
  const { session } = begin(world);
  const pair = [session(), session()];
  for (let first = 0; first < findings; first += 10) {
    for (const one of pair) one.prompt();
    for (let nth = first; nth < first + 10; nth++) for (const one of pair) one.write(`src/part-${nth}.ts`);
    for (const one of pair) one.stop();
  }
  return promptedTurns(pair[0]);
}
