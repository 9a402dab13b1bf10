import { unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { Hold, StopResult } from "@/domain/loops/mod";
import { nameIn, namesOf } from "@/domain/sessions/names";
import { isOver } from "@/domain/sessions/session";
import { oneLine } from "@/domain/text/format";
import type { PutBackResult } from "@/lib/actions/loops/guard/put-back";
import { hasStepped, type StateVersion } from "@/lib/actions/loops/guard/put-back-plan";
import type { UnscopedLoop } from "@/lib/findings/analysis/loops/guard";
import { carries } from "@/lib/findings/analysis/loops/prompt-text";
import type { Candidate } from "@/lib/home/guard-files";

export interface Loop extends UnscopedLoop {
  candidate: Candidate;
  plugin: string;
  /** Of the hook that drives it. */
  commandLine: string;
}

/** Another session's loop, once this one's hooks have run. */
export interface FollowedLoop extends Loop {
  versions: StateVersion[];
  state: PutBackResult;
  /** The file as we left it. */
  after: StateVersion;
}

export const textsOf = ({ block, additionalContext = [] }: StopResult) =>
  block === undefined ? additionalContext : [block, ...additionalContext];

const cuesOf = ({ versions }: FollowedLoop) =>
  unique(versions.flatMap(({ file }) => (file ? file.cue || file.prompt : [])));

export const isOfLoop = (text: string, loop: FollowedLoop) => cuesOf(loop).some((cue) => carries(text, cue));

/** Whether this loop has blocked the Stop. Its block may be hidden behind a later one: then its step tells. */
export function isHolding(loop: FollowedLoop, result: StopResult, isAlone: boolean): boolean {
  if (result.preventContinuation) return false;
  const texts = textsOf(result);
  const mayBeIts = isAlone ? texts.length > 0 : result.block !== undefined;
  return texts.some((text) => isOfLoop(text, loop)) || (mayBeIts && hasStepped(loop.versions));
}

export function holdOf(
  history: History,
  sessionId: string,
  loops: readonly FollowedLoop[],
  isAlone: boolean,
): Hold | undefined {
  const [first] = loops;
  if (!first) return undefined;
  const { owner, plugin, file } = first;
  const status = history.session(owner)?.status;
  const name = nameOf(history, owner);
  const whose = `session ${name}${status && isOver(status) ? " (which has ended)" : ""}`;
  return {
    key: JSON.stringify([sessionId, ...loops.map(({ owner, file }) => [owner, file.path, file.terms])]),
    owner: name,
    question: `${plugin} wants to keep this session working on a loop that ${whose} started: "${printable(file.prompt)}". Stop here, or join that loop?`,
    cues: loops.flatMap(cuesOf),
    isAlone,
  };
}

function nameOf(history: History, id: string): string {
  const title = history.session(id)?.title ?? null;
  return nameIn(namesOf([{ id, title }], history.sessions(history.now)), id);
}

const printable = (text: string) => oneLine(text.replace(/[\p{Cc}\p{Cf}]/gu, " "), 120);

/** For a loop whose state this Stop changed with no block, as at its limit. There is nothing to ask. */
export const noteOn = (history: History, { plugin, owner, state }: FollowedLoop) =>
  state === "restored"
    ? `This Stop made ${plugin} end or move the loop of session ${nameOf(history, owner)}. Its state is back as it was.`
    : `The loop of session ${nameOf(history, owner)} changed or ended during this Stop. See \`hookscope findings\`.`;
