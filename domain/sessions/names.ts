import { groupBy } from "@/domain/collections";
import { oneLine, shortId } from "@/domain/text/format";
import type { Session } from "./session";

/*
 * A sentence is written and stored with a session's short id, and is given the title as somebody reads it. So a
 * title that changes, or is wiped, does so everywhere, and JSON and exports keep their ids.
 */

/** What to call sessions, by their short ids. One that has no title keeps its id. */
export type SessionNames = Readonly<Record<string, string>>;

export type Titled = Pick<Session, "id" | "title">;

const LONGEST_TITLE = 30;

/** Commands and recorded text, which stay as they are. A quotation may hold others, and be cut short in one. */
const VERBATIM = [
  /`[^`]*`/,
  /“[^”]*”(?: \([\da-f]{8}\))?/,
  /"(?:[^"\n]|(?<=[\s([{:=,])"[^"\n]*?(?:…(?=")|"))*"/,
];

/** A word of its own: no part of a path or a longer id, nor a flag's value. */
const MENTION = /(?<=^|[\s(])(?<!--[\w-]+ )([\da-f]{8})(?='s\b|[.,;:?)]*(?:\s|$))/;

const PIECES = new RegExp([...VERBATIM, MENTION].map(({ source }) => source).join("|"), "g");

/** The short ids that a text speaks of. */
export const mentionsIn = (text: string) => [...text.matchAll(PIECES)].flatMap(([, id]) => id ?? []);

export const withNames = (text: string, names: SessionNames) =>
  text.replace(PIECES, (piece, id?: string) => (id && names[id]) || piece);

export function nameIn(names: SessionNames | undefined, sessionId: string, { withId = false } = {}): string {
  const id = shortId(sessionId);
  const name = withNames(id, names ?? {});
  return withId && !name.includes(id) ? `${name} (${id})` : name;
}

/** A name has the id as well where it would also fit another of these sessions, or of `others`. */
export function namesOf(sessions: readonly Titled[], others: readonly Titled[] = []): SessionNames {
  const known = [...sessions, ...others].map(({ id, title }) => ({ id, name: shorten(title ?? "") }));
  const byName = groupBy(known, ({ name }) => name);
  return Object.fromEntries(
    known.slice(0, sessions.length).flatMap(({ id, name }) => {
      const isShared = byName.get(name)?.some((other) => other.id !== id);
      return name ? [[shortId(id), `“${name}”${isShared ? ` (${shortId(id)})` : ""}`]] : [];
    }),
  );
}

/** One line that can neither steer a terminal, turn its sentence around, nor close its own quotes. */
function shorten(title: string): string {
  const line = oneLine(title.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").replace(/[“”]/g, "'"));
  const characters = [...line];
  if (characters.length <= LONGEST_TITLE) return line;
  const start = characters.slice(0, LONGEST_TITLE).join("");
  return `${start.replace(/[,.:;]? \S{0,10}$/, "")}…`;
}
