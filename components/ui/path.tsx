import { baseName } from "@/domain/text/format";

/** A path that is cut in its folders, never in its name, when there is no room. */
export function Path({ path }: { path: string }) {
  const name = baseName(path);
  return (
    <code title={path} className="flex min-w-0 text-xs">
      <span className="truncate text-muted">{path.slice(0, -name.length)}</span>
      <span className="max-w-full shrink-0 truncate">{name}</span>
    </code>
  );
}

export const ProjectName = ({ path }: { path: string | null }) =>
  path && <span title={path}>{baseName(path)}</span>;
