import * as z from "zod";
import { loose } from "@/domain/events/payload";
import { findingStatuses } from "@/domain/findings/finding";
import { hookOrders } from "@/domain/hooks/report";

export interface SearchProps {
  searchParams: Promise<unknown>;
}

const ordinal = loose(z.coerce.number().int().positive());

/** The query string of any page. A value that makes no sense counts as absent. */
const searchSchema = z.object({
  cursor: loose(z.string().regex(/^\d+_./)),
  finding: loose(z.string()),
  hook: loose(z.string()),
  project: loose(z.string()),
  sort: loose(z.enum(hookOrders)),
  status: loose(z.enum(findingStatuses)),
  state: loose(z.enum(["live", "over"])),
  q: loose(z.string().max(200)),
  event: ordinal,
  page: ordinal,
});

export const searchOf = async ({ searchParams }: SearchProps) => searchSchema.parse(await searchParams);
