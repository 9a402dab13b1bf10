import type { HookCode } from "@/domain/hooks/code";
import type { Source } from "./sources";

/** `claude` as the first word of a command in a string, or the first of a list of arguments. */
const SPAWN = /["'`](?:[^\s"'`]*\/)?claude(?: +-|["'`],\s*(?:\[|["'`]-|args\b))/;
const NO_HOOKS = /--bare\b|disableAllHooks|--setting-sources|CLAUDE_CODE_SIMPLE/;
/** Anything by which a script could spare the session that it starts, or move it out of the hook's reach. */
const GUARD =
  /\b(?:if|case|test|cd|flock|mkdir|export|source)\b|&&|\|\||\[ |\b(?!CLAUDECODE=)[A-Z_]+=\S* +(?:\S+ +)*?claude\b/;

/** Whether a hook starts Claude Code, which will run hooks in its turn. */
export function startsClient(sources: readonly Source[]): HookCode["startsClient"] {
  if (sources.some(({ text }) => NO_HOOKS.test(text))) return undefined;
  const isCalled = sources
    .flatMap(({ calls = [] }) => calls)
    .some(
      ({ program, args }) => program === "claude" && args.some(({ text }) => /^(?:-p|--print)$/.test(text)),
    );
  if (isCalled) return sources.every(({ calls, text }) => calls && !GUARD.test(text)) ? "always" : "maybe";
  return sources.some(({ text }) => SPAWN.test(text)) ? "maybe" : undefined;
}
