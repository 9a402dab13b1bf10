import { unique } from "@/domain/collections";
import { type Choice, type Hold, type StopResult, UNGUARDED_MARK } from "@/domain/loops/mod";
import { carries } from "@/lib/findings/analysis/loops/prompt-text";
import { timings } from "@/lib/runtime/timings";
import type { AppendEvent, Child, Client, Next, On, StopEvent } from "./client";
import { loopsInUse, ownerlessLoops } from "./find-loops";
import { expectRow, rowsAreRead } from "./lookout";
import { homeOf, scripts } from "./places";
import { dismiss, startReferee, tell } from "./referee";

/*
 * The mod. It runs inside the client, with no Node, and wraps all Stop hooks. Its referee decides; here are only
 * the question, what the client is told, and the lookout for notices. A handler that throws is passed over, so a
 * fault costs only protection.
 */

const STOP = "Stop here";
const JOIN = "Join the loop";
const ALWAYS = "Always stop for this loop";

interface Turn {
  turnId: string;
  /** The loops for which the user has chosen to stop. Another hook's block can bring a second Stop. */
  declined: Set<string>;
  /** While the rows of a Stop's blocks are on their way, and a foreign one is among them. */
  sifting?: { hold: Hold; goesOn: boolean };
  isEndedByUs?: boolean;
}

let turn: Turn = { turnId: "", declined: new Set() };
const alwaysDeclined = new Set<string>();
let isGuarded = false;

export function register(on: On): void {
  on("turn.start", (_$, event, next) => {
    if (event.agentId === undefined) turn = { turnId: event.turnId, declined: new Set() };
    return next(event);
  });
  on("classic.Stop", async ($, event, next) => {
    await rowsAreRead();
    const began = Date.now();
    const result = await atStop($, event, next);
    if (Date.now() - began > timings.turnSettles) drainAfterBlock($, result);
    return result;
  });
  on("session.append", { door: ["note", "hook-context", "notice", "tool-result"] }, async ($, row, next) => {
    await expectRow($, row).catch(() => {});
    return row.door === "tool-result" ? next(row) : sift($, row, next);
  });
  // Nobody interrupted a turn that we ended.
  on("classic.Interrupt", async (_$, event, next) => (turn.isEndedByUs ? {} : next(event)));
}

async function atStop($: Client, event: StopEvent, next: Next<StopEvent, StopResult>): Promise<StopResult> {
  const stop = await examine($, event).catch(() => undefined);
  const referee = stop && (await startReferee($, stop.project).catch(() => undefined));
  if (!stop || !referee) return next(event);

  try {
    const opening = await tell($, referee, stop);
    isGuarded = opening?.isGuarded ?? false;
    const result = await next(event);
    if (!opening?.follows) return result;

    const hasOtherMods = next.trace.some(({ tier }) => tier !== "core");
    const { hold, note } = (await tell($, referee, { result, hasOtherMods })) ?? {};
    if (note) $.ui.log(note);
    return hold ? await decide($, referee, hold, result, stop.isAttended) : result;
  } finally {
    void dismiss($, referee);
  }
}

/** The recorder's drain may be over before a slow hook blocks. A victim would then be told only at its next Stop. */
function drainAfterBlock($: Client, { block, additionalContext = [] }: StopResult): void {
  if (block === undefined && additionalContext.length === 0) return;
  $.process.run([`${scripts}/hookscope`, "drain"]).catch(() => {});
}

/** Undefined for a Stop that needs no referee. */
async function examine($: Client, { session_id, cwd, last_assistant_message = "" }: StopEvent) {
  const [project, surfaces, isGuardOn, home] = await Promise.all([
    $.session.root(),
    $.session.surfaces(),
    $.fs.exists(`${scripts}/guard.on`),
    homeOf($),
  ]);
  if (isGuardOn && (await isAllGuarded($))) return undefined;
  const folders = unique([cwd, project]);
  const isAttended = surfaces.length > 0;
  const mayAct = isAttended || isGuardOn;

  // Turns are looked at twice, since one may begin or end while we look at the files.
  const paths = unique([
    ...(await loopsInUse($, home, folders)),
    ...(mayAct ? [...(await ownerlessLoops($, folders)), ...(await loopsInUse($, home, folders))] : []),
  ]);
  if (paths.length === 0) return undefined;
  return {
    sessionId: session_id,
    cwd,
    lastMessage: last_assistant_message,
    paths,
    mayAct,
    project,
    isAttended,
  };
}

/** Under the loop guard no hook waits for Node, so the referee is asked only if some hook may be out of its reach. */
async function isAllGuarded($: Client): Promise<boolean> {
  const prefix = await $.env.get("CLAUDE_CODE_SHELL_PREFIX");
  if (prefix !== `${scripts}/tap.sh`) return false;
  return isGuarded || !(await $.fs.exists(`${scripts}/${UNGUARDED_MARK}`));
}

async function decide($: Client, referee: Child, hold: Hold, result: StopResult, isAttended: boolean) {
  const isDecided = !isAttended || turn.declined.has(hold.key) || alwaysDeclined.has(hold.key);
  const choice = isDecided ? "stop" : await ask($, hold);
  await tell($, referee, choice);
  if (choice !== "stop") return result;

  turn.declined.add(hold.key);
  if (isAttended) $.ui.log(`The loop stays with session ${hold.owner}. This session does none of its work.`);
  if (hold.isAlone) return {};
  const additionalContext = result.additionalContext?.filter((text) => !isForeign(text, hold));
  // To change `block` in any way is to drop every block, and one that finished earlier is out of our sight.
  if (result.block !== undefined) turn.sifting = { hold, goesOn: false };
  return additionalContext ? { ...result, additionalContext } : result;
}

async function ask($: Client, { key, question }: Hold): Promise<Choice> {
  try {
    const answer = await $.ui.ask(question, { header: "hookscope", options: [STOP, JOIN, ALWAYS] });
    if (answer === ALWAYS) alwaysDeclined.add(key);
    return answer === JOIN ? "join" : "stop";
  } catch (error) {
    // Esc means stop, as everywhere in the client. Any other failure is a question that nobody saw.
    return /user doesn't want to proceed/.test(String(error)) ? "stop" : "unanswered";
  }
}

const isForeign = (text: string, { cues }: Hold) => cues.some((cue) => carries(text, cue));

/** Blanks the loop's rows. If no other hook has anything for the model, the turn ends before it is asked. */
async function sift($: Client, row: AppendEvent, next: Next<AppendEvent, unknown>): Promise<unknown> {
  const { sifting, turnId } = turn;
  if (!sifting || row.agentId !== undefined) return next(row);

  const { message } = row;
  if (message.name === "stop_hook_summary") {
    turn.sifting = undefined;
    const kept = await next(row);
    turn.isEndedByUs = !sifting.goesOn;
    if (turn.isEndedByUs) await $.turn.abort({ turnId });
    return kept;
  }
  const text = message.content.map((block) => block.text ?? "").join("\n");
  if (isForeign(text, sifting.hold)) return next({ ...row, message: { ...message, content: [] } });
  sifting.goesOn ||= message.role === "user" && text !== "";
  return next(row);
}
