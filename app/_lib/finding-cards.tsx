import { FindingCard } from "@/components/findings/finding-card";
import { FindingMenu } from "@/components/findings/finding-menu";
import type { Finding } from "@/domain/findings/finding";
import { isMutedBy, listMutes, type Mute } from "@/domain/findings/mutes";
import { reportAftermath } from "@/lib/actions/findings/report-aftermath";
import { readSettings } from "@/lib/home/settings";
import { consoleHost } from "@/lib/runtime/console-host";
import { fixActions } from "./fix-actions";
import { dismissAction, muteAction, reopenAction, unmuteAction } from "./mute-actions";
import { sessionsById } from "./sessions";

export const muteActions = {
  dismiss: dismissAction,
  reopen: reopenAction,
  mute: muteAction,
  unmute: unmuteAction,
};

export const currentMutes = () => listMutes(readSettings(consoleHost().home).settings.mute);

export function Menu({ finding, mutes }: { finding: Finding; mutes: Mute[] }) {
  const { id, status, kind, hook, project } = finding;
  const covering = mutes.filter((mute) => isMutedBy(finding, mute));
  return <FindingMenu finding={{ id, status, kind, hook, project }} mutes={covering} actions={muteActions} />;
}

export function FindingCards({ findings, withDiffs }: { findings: Finding[]; withDiffs?: boolean }) {
  const { db } = consoleHost();
  const mutes = currentMutes();
  const mentioned = findings.flatMap(({ sessionIds }) => sessionIds);
  const sessions = sessionsById(db, mentioned);
  return findings.map((finding) => (
    <FindingCard
      key={finding.id}
      finding={finding}
      sessions={sessions}
      actions={fixActions}
      aftermath={withDiffs ? reportAftermath(db, finding) : undefined}
      menu={<Menu finding={finding} mutes={mutes} />}
    />
  ));
}
