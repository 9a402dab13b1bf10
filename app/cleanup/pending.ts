import { randomUUID } from "node:crypto";
import type { Reaped } from "@/domain/cleanup/leftover";
import { Refusal } from "@/domain/errors";
import type { Context } from "@/lib/runtime/context";

/* What each open dialog asks about. It stays on the server, since ten thousand paths would not fit in a request. */

type Removal = (context: Context) => Promise<Reaped>;

/** The server is not told of a dialog that is closed unanswered. */
const KEPT = 50;

const pending = new Map<string, Removal>();

/** Returns the ticket with which the dialog goes ahead. */
export function awaitConsent(removal: Removal): string {
  const ticket = randomUUID();
  pending.set(ticket, removal);
  for (const old of [...pending.keys()].slice(0, -KEPT)) pending.delete(old);
  return ticket;
}

export function takeConsented(ticket: string): Removal {
  const removal = pending.get(ticket);
  if (!removal)
    throw new Refusal("That question is out of date, so nothing was removed. Press the button again.");
  pending.delete(ticket);
  return removal;
}
