import { ButtonLink } from "./button";

/** Links through a list that is ordered newest first and paged by `?cursor=`. */
export function Pager({ path, cursor, next }: { path: string; cursor?: string; next: string | null }) {
  if (!cursor && !next) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {cursor && <ButtonLink href={path}>Newest</ButtonLink>}
      {next && <ButtonLink href={{ pathname: path, query: { cursor: next } }}>Older</ButtonLink>}
    </nav>
  );
}
