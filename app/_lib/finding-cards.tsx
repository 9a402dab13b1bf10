import { FindingCard } from "@/components/findings/finding-card";
import { FindingMenu } from "@/components/findings/finding-menu";
import type { Finding } from "@/domain/findings/finding";
import { isMutedBy, listMutes } from "@/domain/findings/mutes";
import { reportAftermath } from "@/lib/actions/findings/report-aftermath";
import { readSettings } from "@/lib/home/settings";
import { consoleHost } from "@/lib/runtime/console-host";
import { fixActions } from "./fix-actions";
import { dismissAction, muteAction, reopenAction, unmuteAction } from "./mute-actions";
import { sessionsById } from "./sessions";

const muteActions = {
  dismiss: dismissAction,
  reopen: reopenAction,
  mute: muteAction,
  unmute: unmuteAction,
};

export function FindingCards({ findings, withDiffs }: { findings: Finding[]; withDiffs?: boolean }) {
  const { db, home } = consoleHost();
  const mutes = listMutes(readSettings(home).settings.mute);
  const mentioned = findings.flatMap(({ sessionIds }) => sessionIds);
  const sessions = sessionsById(db, mentioned);
  return findings.map((finding) => (
    <FindingCard
      key={finding.id}
      finding={finding}
      sessions={sessions}
      actions={fixActions}
      aftermath={withDiffs ? reportAftermath(db, finding) : undefined}
      menu={
        <FindingMenu
          finding={finding}
          mutes={mutes.filter((mute) => isMutedBy(finding, mute))}
          actions={muteActions}
        />
      }
    />
  ));
}
