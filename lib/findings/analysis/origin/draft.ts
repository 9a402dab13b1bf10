import { unique } from "@/domain/collections";
import type { EventRow } from "@/domain/events/event";
import type { Fix, ForeignFields, Link } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { SayingKind } from "@/domain/findings/origin";
import { shortNameOf } from "@/domain/hooks/name";
import { formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import { fileChangingTools, filesChangedBy } from "@/lib/findings/analysis/files/changed";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import { capitalised, culpritOf, isRemoved, placeFacts } from "@/lib/findings/analysis/hooks/authors";
import { isInUse } from "@/lib/findings/analysis/recency";
import { isFreeStop } from "@/lib/findings/analysis/turns";
import type { Draft } from "@/lib/findings/rule";
import type { Crossing } from "./crossings";
import { isRefusal, type Moment } from "./sayings";
import { isCarrierGone, trashFixes } from "./trash-state";

const MAX_CITED = 50;

const did: Record<SayingKind, (victim: string) => string> = {
  block: (victim) => `blocked ${victim}`,
  denial: (victim) => `denied ${victim} a tool call`,
  context: (victim) => `gave ${victim} context`,
  rewrite: (victim) => `rewrote a tool call of ${victim}`,
};

/** One hook's crossings from one session to another, as a finding. */
export function draftOf(
  history: History,
  identity: string,
  same: [Crossing, ...Crossing[]],
): Draft<ForeignFields> {
  const [crossing] = same;
  const { saying, deed, author } = crossing;
  const { standing, ...origin } = crossing.origin;
  const { owner, said, words } = origin;
  const victim = saying.sessionId;
  const session = history.session(victim);
  const [a, b] = [shortId(owner), shortId(victim)];
  const near = (path: string) => relativeTo(session?.project, path);

  const repeats = same.flatMap(({ times }) => times).sort((x, y) => +x.at - +y.at);
  const { edits, end } = aftermathOf(history, victim, repeats);
  const changedFiles = unique(edits.flatMap(({ files }) => files));
  const names = changedFiles.map(near);
  const changed = formatList(
    names.length > 4 ? [...names.slice(0, 3), plural(names.length - 3, "other file")] : names,
  );

  // Context stays in a conversation. A refusal can come again for as long as its owner keeps the state.
  const threatens = !isRefusal(saying) || !end || isInUse(history, history.session(owner));
  const open =
    isInUse(history, session) &&
    threatens &&
    !isRemoved(history, author, victim) &&
    !isCarrierGone(history, origin, victim, repeats.at(-1)?.at);
  const hookName =
    author.command && (author.definitions[0]?.name ?? shortNameOf({ command: author.command }));
  const whose = `session ${a}${standing === "other project" ? " in another project" : ""}`;
  const tied = {
    words: `with the words of ${whose}: "${oneLine(words, 80)}"`,
    "file name": `over ${near(words)}, which is the work of ${whose}`,
    "session id": `on behalf of ${whose}`,
    flag: `once ${whose} had set the state that it reads`,
  }[origin.tie];

  return {
    identity,
    open,
    sessionIds: [owner, victim],
    summary: [
      `${capitalised(author.title)} ${did[said](`session ${b}`)} ${tied}.`,
      origin.carrier && `It came by way of ${near(origin.carrier)}.`,
      changed && `${b} then changed ${changed}.`,
    ]
      .filter(Boolean)
      .join(" "),
    story: [
      { text: `${a} ${tellDeed(crossing, near)}.`, event: deed },
      {
        text: `${capitalised(author.title)} ${did[said](b)}: "${oneLine(isRefusal(saying) ? saying.text : words, 160)}"`,
        event: saying,
      },
      { text: `${b} changed ${changed}.`, event: edits.at(-1)?.call },
      { text: `${b} ended its turn.`, event: end },
    ],
    repeats,
    // Each text's first time is cited, which has the next examination look at it again.
    evidence: unique([...same.map(({ saying }) => saying), ...repeats.slice(-MAX_CITED)].map(({ id }) => id)),
    facts: placeFacts(author),
    fixes: [...trashFixes(history, crossing), ...fixesFor(crossing)],
    link: {
      cause: { sessionId: owner, eventId: deed.id },
      effect: { sessionId: victim, eventId: saying.id },
      through: throughOf(crossing, hookName),
    },
    ...origin,
    victim,
    hook: author.command,
    hookName,
    hookEvent: author.event,
    saidId: saying.id,
    changedFiles,
    editIds: edits.flatMap(({ call }) => (call.tool === "Bash" ? [] : call.id)).slice(0, MAX_CITED),
  };
}

function tellDeed({ deed, origin }: Crossing, near: (path: string) => string): string {
  const { kind, file, command, text } = deed;
  const { tie, words, carrier } = origin;
  const naming = tie === "file name" && file && !file.endsWith(words) ? `, which names ${near(words)}` : "";
  const wrote = file && `wrote ${near(file)}${naming}`;
  const kept = carrier && carrier !== file ? `, which went into ${near(carrier)}` : "";
  switch (kind) {
    case "prompt":
      return `was given the prompt "${oneLine(`${command ?? ""} ${text}`, 120)}"${kept}`;
    case "reply":
      return `replied "${oneLine(text, 120)}"${kept}`;
    case "write":
      return wrote ?? `wrote "${oneLine(text, 120)}" to a file`;
    case "command":
      return file
        ? `was running ${command} when ${near(file)} was written${naming}`
        : `ran ${oneLine(`${command} ${text}`, 120)}${kept}`;
    case "hook":
      return wrote ? `set off a hook that ${wrote}` : "was at work, and a hook took note of it";
  }
}

const throughOf = (
  { origin: { carrier, carrierIsState }, author }: Crossing,
  name: string | null,
): Link["through"] =>
  carrier
    ? { kind: carrierIsState ? "state file" : "source file", name: carrier }
    : { kind: "hook", name: name ?? `${author.event} hook` };

const turnMarks = [
  "Stop",
  "stop.block",
  "stop.override",
  "UserPromptSubmit",
  "Interrupt",
  "StopFailure",
  "SessionEnd",
];

/** What the victim edited in the turns in which it was told, and what ended the last of them. */
function aftermathOf(history: History, sessionId: string, times: readonly Moment[]) {
  const from = times[0]?.at;
  const marks = history.rows(turnMarks, { sessionId, from }).filter(({ agentId }) => agentId === null);
  // What is said at a session's start, or on a prompt, is for the turn that then begins.
  const hasWorked = (from: Date, to: Date) =>
    history.rows(["model.reply"], { sessionId, from, to, latest: 1 }).length > 0;
  const ends = marks.filter(({ kind }, nth) =>
    kind === "Stop" ? isFreeStop(history, marks, nth) : kind !== "stop.block",
  );
  const turns: { from: Date; end?: EventRow }[] = [];
  for (const { at } of times) {
    const last = turns.at(-1);
    if (last && (!last.end || at < last.end.at)) continue;
    const isEnd = (end: EventRow) =>
      end.at > at && (end.kind !== "UserPromptSubmit" || hasWorked(at, end.at));
    turns.push({ from: at, end: ends.find(isEnd) });
  }
  const calls = turns.flatMap(({ from, end }) =>
    history.rows(["PostToolUse"], { sessionId, tools: fileChangingTools, from, to: end?.at }),
  );
  const edits = calls
    .map((call) => ({ call, files: filesChangedBy(history, call) }))
    .filter(({ files }) => files.length > 0);
  return { edits, end: turns.at(-1)?.end };
}

function fixesFor({ author, saying }: Crossing): Fix[] {
  const b = shortId(saying.sessionId);
  const detail = isRefusal(saying)
    ? `Press Esc in ${b}, and tell it that this is another session's work.`
    : `The words stay in ${b}'s conversation until /clear. Tell it that they are another session's.`;
  return [
    { action: "manual", label: `Tell ${b} to leave it`, detail },
    ...adviceFor(culpritOf(author), {
      label: "Have the hook keep sessions apart",
      detail: "Have it read only what was saved for the `session_id` in its input.",
    }),
  ];
}
