import type { Db } from "@/db/open";
import { named } from "@/db/queries/names";
import { attempt } from "@/lib/platform/files";

let opened: Db | undefined;

export function takeTitlesFrom(db: Db): void {
  opened = db;
}

/** A sentence of ours, with its sessions called by title. It also serves a command whose database has failed. */
export const titled = (text: string) => attempt(() => opened && named(opened, text)) ?? text;
