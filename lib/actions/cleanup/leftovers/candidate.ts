import type { ReapableKind } from "@/domain/cleanup/leftover";
import type { Loop } from "@/domain/loops/loop";
import type { Session } from "@/domain/sessions/session";
import type { Context } from "@/lib/runtime/context";
import type { Usage } from "./usage";

export interface Terms {
  /** Keeps what belongs to a session whose last event is more recent than this. */
  olderThanMs?: number;
  /** The whole id of the one session that was picked. Its state may then be `unknown`. */
  session?: string;
  /** They were picked by session, by kind or one by one, so what a resume would miss goes too. */
  picked?: boolean;
  /** They are to be deleted, where the default is the trash. */
  purge?: boolean;
}

export interface Find {
  path: string;
  sessionId: string | null;
  /** The folders above it that must be real ones of this user, or the path could lead anywhere. */
  parents?: string[];
  /** Set when it lies in a project of its own, whichever its session's is. */
  project?: string;
  loop?: Loop;
}

/** Something that is a leftover if its session is over. */
export type Candidate = Find & { kind: ReapableKind };

/** Why it must stay even if its session is over. Asked again just before it is removed. */
export type Objection = (
  usage: Usage,
  candidate: Candidate & { session: Session | undefined; changedAt: Date },
) => string | undefined;

export interface KindRules {
  find(context: Context): Promise<Find[]>;
  objection?: Objection;
  /** What a resumed session would miss without it. */
  loss?(usage: Usage, candidate: Candidate, terms: Terms): string | undefined;
}
