import { ButtonLink } from "@/components/ui/button";

interface CursorPagerProps {
  cursor: string | null;
  next: string | null;
  href(cursor: string | null): string;
}

/** Links through a list that is ordered newest first. */
export const CursorPager = ({ cursor, next, href }: CursorPagerProps) =>
  (cursor || next) && (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {cursor && <ButtonLink href={href(null)}>Newest</ButtonLink>}
      {next && <ButtonLink href={href(next)}>Older</ButtonLink>}
    </nav>
  );

/** One page of a list. Past the end it is the last, since a list may shorten under its reader. */
export function pageOf(total: number, size: number, wanted: number) {
  const pages = Math.max(1, Math.ceil(total / size));
  const page = Math.min(wanted, pages);
  return { page, pages, offset: (page - 1) * size };
}

interface PagerProps {
  label?: string;
  page: number;
  pages: number;
  href(page: number): string;
}

export const Pager = ({ label = "Pages", page, pages, href }: PagerProps) =>
  pages > 1 && (
    <nav aria-label={label} className="flex items-center justify-end gap-2">
      <span className="text-muted text-xs tabular-nums">
        Page {page} of {pages}
      </span>
      {page > 1 && (
        <ButtonLink small href={href(page - 1)} scroll={false}>
          Previous
        </ButtonLink>
      )}
      {page < pages && (
        <ButtonLink small href={href(page + 1)} scroll={false}>
          Next
        </ButtonLink>
      )}
    </nav>
  );
