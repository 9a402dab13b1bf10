import type { History } from "@/domain/findings/history";
import type { Origin } from "@/domain/findings/origin";
import { wordsIn } from "@/lib/findings/analysis/origin/passage";
import { gist } from "./prompt-text";

interface OthersLoop {
  owner: string;
  startedAt?: Date | null;
  prompt?: string;
}

/** Whether the user, asked by the mod, chose to have this session work on another's loop. That is no hijack. */
export const hasJoined = (history: History, sessionId: string, { owner, startedAt, prompt }: OthersLoop) =>
  history
    .events(["loop.joined"], { sessionId, from: startedAt ?? undefined })
    .some(({ data }) => data.owner === owner && (prompt === undefined || gist(data.prompt) === gist(prompt)));

/** Whether something came from a loop that this session joined. The owner's other state is still not its business. */
export const isOfJoinedLoop = (history: History, sessionId: string, { owner, carrier, words }: Origin) =>
  history
    .events(["loop.joined"], { sessionId })
    .some(
      ({ data }) =>
        data.owner === owner &&
        (data.stateFile === carrier || wordsIn(data.prompt).join(" ").includes(wordsIn(words).join(" "))),
    );
