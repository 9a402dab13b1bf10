import { FindingCard } from "@/components/findings/finding-card";
import { consoleHost } from "@/lib/actions/console";
import type { Finding } from "@/lib/events/finding";
import { fixActions } from "./fix-actions";
import { sessionsById } from "./sessions";

export function FindingCards({ findings }: { findings: Finding[] }) {
  const mentioned = findings.flatMap(({ sessionIds }) => sessionIds);
  const sessions = sessionsById(consoleHost().db, mentioned);
  return findings.map((finding) => (
    <FindingCard key={finding.id} finding={finding} sessions={sessions} actions={fixActions} />
  ));
}
