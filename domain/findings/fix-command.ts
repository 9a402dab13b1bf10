import { shortId } from "@/domain/text/format";
import type { Fix } from "./finding";

/** What to type for a fix, if anything does it. */
export function commandOfFix(fix: Fix, findingId: string): string | null {
  switch (fix.action) {
    case "cancel-loop":
      return `hookscope loop cancel ${shortId(fix.loopId)}`;
    case "isolate-loop":
      return `hookscope loop isolate ${shortId(fix.loopId)}`;
    case "release":
      return `hookscope release ${shortId(fix.sessionId)}`;
    case "restore-task":
      return `hookscope task restore ${shortId(fix.versionId)}`;
    case "trash-state":
      return `hookscope findings trash ${shortId(findingId)}`;
    case "install":
    case "manual":
      return fix.command ?? null;
  }
}
