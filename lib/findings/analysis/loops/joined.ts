import type { History } from "@/domain/findings/history";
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
