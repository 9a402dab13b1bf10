import { basename, join } from "node:path";
import { entriesOf } from "@/lib/platform/files";

export interface Transcript {
  path: string;
  sessionId: string;
  agentId: string | null;
}

const SUFFIX = ".jsonl";

/** Every transcript in the client's `projects` folder. */
export function allTranscripts(root: string): Transcript[] {
  return entriesOf(root).flatMap((project) => {
    const folder = join(root, project.name);
    return entriesOf(folder).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? subagentTranscripts(path) : mainTranscript(path);
    });
  });
}

/** A session's transcript and its subagents', given the path of its own. */
export const transcriptsOf = (path: string): Transcript[] =>
  mainTranscript(path).flatMap((main) => [main, ...subagentTranscripts(path.slice(0, -SUFFIX.length))]);

function mainTranscript(path: string): Transcript[] {
  const sessionId = basename(path, SUFFIX);
  // Clients before 2.1 kept subagents beside the sessions, under names that do not say whose they are.
  return path.endsWith(SUFFIX) && !sessionId.startsWith("agent-") ? [{ path, sessionId, agentId: null }] : [];
}

function subagentTranscripts(sessionFolder: string): Transcript[] {
  const folder = join(sessionFolder, "subagents");
  return entriesOf(folder).flatMap(({ name }) => {
    const [, agentId] = /^agent-(.+)\.jsonl$/.exec(name) ?? [];
    return agentId ? [{ path: join(folder, name), sessionId: basename(sessionFolder), agentId }] : [];
  });
}
