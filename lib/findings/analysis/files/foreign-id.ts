import type { History } from "@/domain/findings/history";
import type { Export } from "./env-files";

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const OWN_SESSION = /^CLAUDE_(CODE_)?SESSION_(ID|DIR)$/;
const ANOTHER_ON_PURPOSE = /PARENT|PREV|PRIOR|LAST|OLD|ORIG|ROOT|LEAD|MAIN|OWNER|PEER|FORK|RESUME|TASK_LIST/i;

/** The id of another session, where a variable has it in place of this one's. */
export function foreignId(history: History, sessionId: string, { name, value, expands }: Export) {
  if (value.includes(sessionId) || ANOTHER_ON_PURPOSE.test(name)) return undefined;
  const isOwn = OWN_SESSION.test(name);
  const isBareId = /SESSION_?ID$/i.test(name) && !expands && /^[\w-]+$/.test(value);
  // Other programs have sessions and UUIDs too, so under any other name it must be a session that we know.
  return (isBareId ? [value] : (value.match(UUID) ?? [])).find((id) => isOwn || history.session(id));
}
