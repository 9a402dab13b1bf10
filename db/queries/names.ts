import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import { unique } from "@/domain/collections";
import type { Finding, NamedFinding } from "@/domain/findings/finding";
import { mentionsIn, namesOf, type SessionNames, withNames } from "@/domain/sessions/names";
import { shortId } from "@/domain/text/format";
import { sessionTitle } from "./sessions";

const titles = (db: Db) => db.select({ id: sessions.id, title: sessionTitle }).from(sessions);

const startingWith = oncePerDb((db) => {
  const prefix = sql.placeholder("prefix");
  return titles(db)
    .where(sql`${sessions.id} >= ${prefix} and ${sessions.id} < ${prefix} || char(0x10ffff)`)
    .limit(2)
    .prepare();
});

/** For the sessions that these texts speak of. No name could be taken for that of another which is running. */
export function namesFor(db: Db, texts: readonly string[]): SessionNames {
  const mentioned = unique(texts.flatMap(mentionsIn)).flatMap((prefix) => {
    const matches = startingWith(db).all({ prefix });
    return matches.length === 1 ? matches : [];
  });
  if (mentioned.length === 0) return {};
  return namesOf(mentioned, titles(db).where(eq(sessions.status, "live")).all());
}

/** A text of ours, as a person is to read it. */
export const named = (db: Db, text: string) => withNames(text, namesFor(db, [text]));

/** A finding, as a person is to read it. Facts and commands stay as they are. */
export function nameFinding(db: Db, finding: Finding, all = namesFor(db, textsOf(finding))): NamedFinding {
  const name = (text: string) => withNames(text, all);
  const mentioned = textsOf(finding).flatMap(mentionsIn);
  return {
    ...finding,
    summary: name(finding.summary),
    story: finding.story.map((step) => ({ ...step, text: name(step.text) })),
    fixes: finding.fixes.map((fix) => ({ ...fix, label: name(fix.label), detail: name(fix.detail) })),
    names: Object.fromEntries(mentioned.map((id) => [id, name(id)])),
  };
}

/** Named together, so that no name means two sessions in one list. */
export function nameFindings(db: Db, findings: readonly Finding[]): NamedFinding[] {
  const all = namesFor(db, findings.flatMap(textsOf));
  return findings.map((finding) => nameFinding(db, finding, all));
}

const textsOf = ({ sessionIds, summary, story, fixes }: Finding) => [
  ...sessionIds.map(shortId),
  summary,
  ...story.map(({ text }) => text),
  ...fixes.flatMap(({ label, detail }) => [label, detail]),
];
