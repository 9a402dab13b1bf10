import { Refusal } from "@/domain/errors";
import type { OwnObservation } from "@/domain/kinds";
import { normalPromise } from "@/domain/loops/own-loop";
import { plural } from "@/domain/text/format";
import { createOwnLoop, ownLoopPath, startObservation } from "@/lib/claude/loops/own-loop";
import type { LoopFile } from "@/lib/claude/loops/state";
import { isSafeId, isUuid } from "@/lib/claude/paths";
import { projectRoot } from "@/lib/claude/sessions/project-root";
import { spoolObservation } from "@/lib/home/spool";
import { entriesOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";

export interface LoopRequest {
  prompt: string;
  /** 0 is no limit. */
  maxIterations?: number;
  completionPromise?: string;
  /** Null leaves the loop for the session that prints its ticket to claim. */
  sessionId: string | null;
  cwd: string;
}

/** Well below the size at which a state file counts as damaged. */
const MAX_PROMPT_BYTES = 500_000;

/** Starts a loop of ours. It opens no database, so it never waits for an import. */
export function startLoop(places: Places, request: LoopRequest): LoopFile {
  const { claude, env } = places;
  const { maxIterations = 0 } = request;
  const sessionId = request.sessionId && wholeId(places, request.sessionId);
  const prompt = request.prompt.trim();
  const completionPromise =
    request.completionPromise === undefined ? null : normalPromise(request.completionPromise);

  if (prompt === "") throw new Refusal("A loop needs a prompt. Say what the session is to work on.");
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
    throw new Refusal("The prompt is larger than 500 kB. Put it in a file, and name that in the prompt.");
  }
  if (completionPromise === "" || completionPromise === "null") {
    throw new Refusal(
      `In a state file, "${completionPromise}" means no promise. Choose another, such as DONE.`,
    );
  }
  if (sessionId !== null && !isSafeId(sessionId)) {
    throw new Refusal(`"${sessionId}" is not a session id. See \`hookscope sessions --json\`.`);
  }

  const project = projectRoot(claude, env, sessionId, request.cwd);
  const terms = { prompt, iteration: 1, maxIterations, completionPromise };
  const loop = createOwnLoop(project, sessionId, terms, env);
  if (!loop) {
    throw new Refusal(
      `This session has a loop already, in ${ownLoopPath(project, sessionId ?? "")}. End it first, with /hookscope:cancel or \`hookscope loop cancel\`.`,
    );
  }
  logIfPossible(places, sessionId, startObservation(loop, env));
  return loop;
}

/** Every recorded session has a folder. An id that fits none may be that of a session yet to start. */
function wholeId({ claude }: Places, id: string): string {
  const [match = id, other] = entriesOf(claude.sessionFolders)
    .map(({ name }) => name)
    .filter((name) => isUuid(name) && name.startsWith(id));
  if (other) throw new Refusal(`More than one session has an id that starts with "${id}". Give more of it.`);
  return match;
}

export function logIfPossible({ home }: Places, sessionId: string | null, observation: OwnObservation): void {
  try {
    spoolObservation(home, sessionId, observation);
  } catch {
    // A loop depends on its state file alone, and works while the data folder is full or broken.
  }
}

/** A limit as typed. Undefined when it is not a whole number. */
export const parseLimit = (text: string) => (/^\d{1,15}$/.test(text) ? Number(text) : undefined);

/** How the loop will end, for the model that is to work in it. */
export function describeTerms({ maxIterations, completionPromise }: LoopFile): string {
  return [
    "This turn is iteration 1, and the prompt comes back each time that the session tries to stop.",
    maxIterations && `The loop ends after ${plural(maxIterations, "iteration")}.`,
    completionPromise &&
      `When it is true, and only then, end the loop by replying with <promise>${completionPromise}</promise>.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const endlessWarning = ({ maxIterations, completionPromise }: LoopFile) =>
  maxIterations || completionPromise
    ? undefined
    : "Warning: this loop has no limit and no promise, so it runs until it is cancelled. --max-iterations or --completion-promise would end it.";
