"use client";

import { BellOff } from "lucide-react";
import { sentenceCase } from "@/components/findings/finding-label";
import type { MuteActions } from "@/components/findings/mute-actions";
import { Link } from "@/components/navigation/link";
import { cx } from "@/components/ui/classes";
import { panelClass, Section } from "@/components/ui/page";
import { useProjectName } from "@/components/ui/path";
import type { Mute } from "@/domain/findings/mutes";
import { formatList, oneLine, plural } from "@/domain/text/format";
import { UnmuteButton } from "./unmute-button";

const MOST_NAMED = 3;

const wouldBeOpen = (count: number) => `${plural(count, "finding")} that would be open`;

/** So that a quiet page is not taken for a clean one. `hidden` findings would be open but for the mutes. */
export function MutedNote({ mutes, hidden }: { mutes: Mute[]; hidden: number }) {
  const nameOf = useProjectName();
  if (mutes.length === 0) return null;
  const names = mutes.map(
    ({ by, value }) => `the ${by} ${oneLine(by === "project" ? nameOf(value) : value, 50)}`,
  );
  const rest = names.splice(MOST_NAMED).length;
  return (
    <p className="wrap-anywhere flex gap-2 rounded-lg bg-hover px-4 py-2.5">
      <BellOff className="mt-0.75 text-muted" />
      <span>
        You have muted {formatList(rest > 0 ? [...names, `${rest} more`] : names)}
        {hidden > 0 && `, which hides ${wouldBeOpen(hidden)}`}.{" "}
        <Link href="/findings#muted" className="text-accent underline">
          Review mutes
        </Link>
      </span>
    </p>
  );
}

interface MuteListProps {
  mutes: { mute: Mute; hidden: number }[];
  actions: MuteActions;
}

export const MuteList = ({ mutes, actions }: MuteListProps) =>
  mutes.length > 0 && (
    <div id="muted" className="scroll-mt-14">
      <Section title="Muted" note="Their findings count as dismissed, now and in future.">
        <ul aria-label="Mutes" className={cx(panelClass, "divide-y")}>
          {mutes.map(({ mute, hidden }) => (
            <li key={`${mute.by} ${mute.value}`} className="flex items-center gap-3 px-4 py-2">
              <span className="w-12 shrink-0 font-medium">{sentenceCase(mute.by)}</span>
              <span className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-4">
                <code className="wrap-anywhere line-clamp-3 text-xs">{mute.value}</code>
                <span className="text-muted text-xs">
                  {hidden > 0 ? `Hides ${wouldBeOpen(hidden)}` : "Hides nothing that is open"}
                </span>
              </span>
              <UnmuteButton mute={mute} actions={actions} />
            </li>
          ))}
        </ul>
      </Section>
    </div>
  );
