import { basename, join } from "node:path";
import { entriesOf } from "@/lib/platform/files";

export interface Transcript {
  path: string;
  sessionId: string;
  agentId: string | null;
  /** Where the client keeps the session's other files. */
  folder: string;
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
  mainTranscript(path).flatMap((main) => [main, ...subagentTranscripts(main.folder)]);

function mainTranscript(path: string): Transcript[] {
  const sessionId = basename(path, SUFFIX);
  // Clients before 2.1 kept subagents beside the sessions, under names that do not say whose they are.
  if (!path.endsWith(SUFFIX) || sessionId.startsWith("agent-")) return [];
  return [{ path, sessionId, agentId: null, folder: path.slice(0, -SUFFIX.length) }];
}

/** A workflow's subagents are further down, in `workflows/wf_ID/`. */
function subagentTranscripts(folder: string, within = join(folder, "subagents")): Transcript[] {
  return entriesOf(within).flatMap((entry) => {
    const path = join(within, entry.name);
    if (entry.isDirectory()) return subagentTranscripts(folder, path);
    const [, agentId] = /^agent-(.+)\.jsonl$/.exec(entry.name) ?? [];
    return agentId ? [{ path, sessionId: basename(folder), agentId, folder }] : [];
  });
}
