import { Refusal } from "@/domain/errors";
import type { LedgerEntry } from "@/lib/claude/settings/installed";

/** What is not given stays as it is. */
export interface SwitchOptions {
  tap?: boolean;
  /** Implies the tap. It is one switch for every scope. */
  guard?: boolean;
  /** Whether the Bash tool gets `CLAUDE_SESSION_ID`. It is one switch for every scope. */
  exportSessionId?: boolean;
  /** Whether sessions are told of findings in their terminals. It is one switch for every scope, and starts on. */
  notices?: boolean;
}

/** What a settings file has of ours, and which of that came only because another part needs it. */
export interface Parts extends Pick<LedgerEntry, "recorderForTap" | "tapForGuard"> {
  recorder: boolean;
  tap: boolean;
}

/**
 * The loop guard needs the tap, and the tap the recorder. What a switch had to bring along goes when it goes off,
 * unless it has been asked for in the meantime. An install that is no mere switch asks for all that it adds.
 */
export function partsAfter(before: Parts, { tap: askedTap, guard }: SwitchOptions, isSwitch: boolean): Parts {
  if (guard && askedTap === false) {
    throw new Refusal("The loop guard works through the tap. Leave out --no-tap or --guard.");
  }
  const tapForGuard = askedTap === undefined && (before.tap ? before.tapForGuard : isSwitch);
  const tap = askedTap ?? (guard || (before.tap && !(guard === false && tapForGuard)));
  const recorderForTap = isSwitch && (!before.recorder || before.recorderForTap);
  return {
    recorder: tap || !recorderForTap,
    tap,
    ...(tap && recorderForTap && { recorderForTap }),
    ...(tap && tapForGuard && { tapForGuard }),
  };
}
