import { shortNameOf } from "@/domain/hooks/name";
import { nameIn, type SessionNames } from "@/domain/sessions/names";
import { formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import { type Finding, type Foreign, type Hijack, isForeign, isHijack, type Link } from "./finding";
import type { DeedKind, EventOrigin, Origin, SayingKind } from "./origin";

/** The way that one session's words took to another, in the same terms for every kind of finding that has one. */
export interface Path {
  owner: string;
  /** What the owner did, or how we know that it is the owner, as a sentence. */
  deed: string;
  words: string;
  /** The file between the two, where one is known. */
  carrier: Link["through"] | null;
  hook: { event: string; name: string; command: string | null };
  victim: string;
  said: SayingKind;
  /** The victim's event at which the hook first said it, and how often it did. */
  saidId: number;
  times: number;
  changedFiles: string[];
  /** The calls that changed them, as far as the finding cites them. */
  editIds: number[];
  costs: { name: string; value: number }[];
}

export function pathOf(finding: Finding): Path | undefined {
  if (isHijack(finding)) return pathOfHijack(finding);
  return isForeign(finding) ? pathOfForeign(finding) : undefined;
}

const UNNAMED = "Unknown hook";

function pathOfHijack(hijack: Hijack): Path {
  const { owner, victim, stateFile, hook: command } = hijack;
  const plugin = hijack.plugin === null ? null : { name: hijack.plugin };
  const name = command === null ? (plugin?.name ?? UNNAMED) : shortNameOf({ command, plugin });
  return {
    owner,
    deed: hijack.ownerEvidence,
    words: hijack.prompt,
    carrier: stateFile === null ? null : { kind: "state file", name: stateFile },
    hook: { event: "Stop", name, command },
    victim,
    said: "block",
    saidId: hijack.firstBlockId,
    times: hijack.blocksInVictim,
    changedFiles: hijack.filesChanged,
    editIds: [],
    costs: [
      { name: "Iterations taken", value: hijack.blocksInVictim },
      { name: "Tokens spent", value: hijack.tokens },
    ],
  };
}

function pathOfForeign(foreign: Foreign): Path {
  const { owner, words, carrier, victim, said, saidId, changedFiles, editIds } = foreign;
  return {
    ...{ owner, words, victim, said, saidId, changedFiles, editIds },
    deed: `It goes back to ${deedOf(foreign, "this session")}.`,
    carrier:
      carrier === null
        ? null
        : { kind: foreign.carrierIsState ? "state file" : "source file", name: carrier },
    hook: { event: foreign.hookEvent, name: foreign.hookName ?? UNNAMED, command: foreign.hook },
    times: foreign.count,
    costs: [{ name: "Times said", value: foreign.count }],
  };
}

const deedNames: Record<DeedKind, (who: string) => string> = {
  prompt: (who) => `a prompt of ${who}`,
  reply: (who) => `a reply of ${who}`,
  write: (who) => `a file that ${who} wrote`,
  command: (who) => `a command that ${who} ran`,
  hook: (who) => `a hook that ran for ${who}`,
};

/** "a reply of session 3fa9c1d2". */
export const deedOf = ({ source, owner }: Origin, who = `session ${shortId(owner)}`) =>
  deedNames[source](who);

export const standingNames: Record<EventOrigin["standing"], string> = {
  running: "which was running",
  ended: "which had ended",
  "other project": "in another project",
};

const outcomes: Record<SayingKind, string> = {
  block: "blocked",
  denial: "denied a tool call",
  context: "given it as context",
  rewrite: "made to run a rewritten call",
};

/** "blocked 3 times". */
export const outcomeOf = ({ said, times }: Path) => outcomes[said] + (times > 1 ? ` ${times} times` : "");

const MOST_NAMED = 8;

/** A line for each station, for a terminal. */
export function formatPath(path: Path, project: string, names?: SessionNames): string {
  // With the id, which is what other commands take.
  const session = (id: string) => `Session ${nameIn(names, id, { withId: true })}`;
  const { owner, carrier, hook, victim, changedFiles } = path;
  const files = changedFiles.slice(0, MOST_NAMED).map((file) => relativeTo(project, file));
  const others = changedFiles.length - files.length;
  const changed = formatList(others > 0 ? [...files, plural(others, "other file")] : files);
  return [
    ["Owner", `${session(owner)}. ${path.deed}`],
    ["Words", `"${oneLine(path.words)}"`],
    ["File", carrier ? relativeTo(project, carrier.name) : "None is known."],
    ["Hook", `${hook.name}, on ${hook.event}`],
    ["Victim", `${session(victim)} was ${outcomeOf(path)}, first at event ${path.saidId}.`],
    ["Then", changed ? `It changed ${changed}.` : "It changed no file with an editing tool."],
  ]
    .map(([station = "", text]) => `  ${station.padEnd(7)} ${text}`)
    .join("\n");
}

export function formatOrigin(origin: EventOrigin, project: string | null): string {
  const { said, standing, sourceId, carrier, words } = origin;
  const way = carrier ? `, by way of ${relativeTo(project, carrier)}` : "";
  return `Origin: the ${said} goes back to ${deedOf(origin)}, ${standingNames[standing]} (event ${sourceId})${way}: "${oneLine(words)}"`;
}
