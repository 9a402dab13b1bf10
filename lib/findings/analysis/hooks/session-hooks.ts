import type { History } from "@/domain/findings/history";
import type { HookDefinition } from "@/domain/hooks/hook";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import { launchOf } from "@/domain/sessions/launch";
import type { Session } from "@/domain/sessions/session";
import { shared } from "@/lib/findings/analysis/shared";

const views = shared(() => new Map<string, HookDefinition[]>());

/** `history.hooksOf`, worked out once for all the sessions that were started alike under the same settings. */
export function hooksOf(history: History, session: Session, at?: Date): HookDefinition[] {
  const { project, transcript, clientVersion } = session;
  const changes = history.settings().filter(({ event }) => !at || event.at <= at).length;
  const launch = { ...launchOf(session, at), at: 0, pid: 0 };
  const key = JSON.stringify([project, configDirOfTranscript(transcript), clientVersion, launch, changes]);
  const hooks = views(history).get(key) ?? history.hooksOf(session, at);
  views(history).set(key, hooks);
  return hooks;
}

/** A plugin's files move with each version. */
export const originOf = ({ plugin, file }: HookDefinition) => plugin?.name ?? file;
