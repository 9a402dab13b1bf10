/** As much of an event as it takes to tell whether another is about the same thing. */
export interface Match {
  id: number;
  at: number;
  kind: string;
  /** The tool call that it begins or ends. */
  call: string | null;
  /** Of a run, the client's event. */
  likeness: string | null;
}

/** The kinds that repeat the words of another, which stands for both. */
const echoes = new Map([
  ["Stop", "model.reply"],
  ["SubagentStop", "model.reply"],
  ["UserPromptExpansion", "UserPromptSubmit"],
  ["hook.run Stop", "stop.block"],
  ["hook.run SubagentStop", "stop.block"],
]);
const echoed = new Set(echoes.values());

/** The client tells of a block once its slowest hook is done. */
const APART_MS = 60_000;

/** Takes one session's events, the newest first, and lists one for each thing that happened. */
export function createHappenings() {
  const list: Match[] = [];
  const calls = new Set<string>();
  const unpaired = new Map<string, { at: number; isEcho: boolean; place: number }[]>();

  function isPaired(event: Match): boolean {
    const original = echoes.get(event.kind === "hook.run" ? `hook.run ${event.likeness}` : event.kind);
    const [kind, isEcho] = [original ?? event.kind, original !== undefined];
    if (!echoed.has(kind)) return false;
    const waiting = unpaired.get(kind) ?? [];
    unpaired.set(kind, waiting);
    const other = waiting.at(-1);
    if (!other || other.isEcho === isEcho || other.at - event.at > APART_MS) {
      waiting.push({ at: event.at, isEcho, place: list.length });
      return false;
    }
    waiting.pop();
    if (!isEcho) list[other.place] = event;
    return true;
  }

  return {
    list: list as readonly Match[],

    /** True if it is something new. */
    add(event: Match): boolean {
      if (event.call === null ? isPaired(event) : calls.has(event.call)) return false;
      if (event.call !== null) calls.add(event.call);
      list.push(event);
      return true;
    },
  };
}
