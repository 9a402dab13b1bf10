import { ButtonLink } from "./button";
import { hrefOf, type Query } from "./href";

interface PagerProps {
  path: string;
  /** The filters, which every page keeps. */
  query?: Query;
  cursor?: string;
  next: string | null;
}

/** Links through a list that is ordered newest first and paged by `?cursor=`. */
export function Pager({ path, query, cursor, next }: PagerProps) {
  if (!cursor && !next) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {cursor && <ButtonLink href={hrefOf(path, { ...query })}>Newest</ButtonLink>}
      {next && <ButtonLink href={hrefOf(path, { ...query, cursor: next })}>Older</ButtonLink>}
    </nav>
  );
}
