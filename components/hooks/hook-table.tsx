import { Link } from "@/components/navigation/link";
import { Badge } from "@/components/ui/badge";
import { Bar } from "@/components/ui/bar";
import { Path } from "@/components/ui/path";
import { type Column, Table } from "@/components/ui/table";
import { placeOfHook } from "@/domain/hooks/hook";
import type { HookOrder, HookReport } from "@/domain/hooks/report";
import type { Timings } from "@/domain/hooks/run";
import { formatTotal, plural, relativeTo } from "@/domain/text/format";

interface HookTableProps {
  hooks: HookReport[];
  project: string;
  failuresHref(key: string): string;
  order: HookOrder | undefined;
  orderHref(order: HookOrder | undefined): string;
}

type Cell = { hook: HookReport };

const nothing = <span className="text-muted">–</span>;

const figure = (count: number) => (count > 0 ? count.toLocaleString("en-US") : nothing);

export function HookTable({ hooks, project, failuresHref, order, orderHref }: HookTableProps) {
  const sort = (by: HookOrder) => ({ href: orderHref(by === order ? undefined : by), current: by === order });
  const timing = (name: string, field: HookOrder & keyof Timings, optional = false): Column<HookReport> => ({
    name,
    width: "w-20",
    right: true,
    optional,
    sort: sort(field),
    cell: ({ timings }) => (timings ? formatTotal(timings[field]) : nothing),
  });
  const mostMs = Math.max(1, ...hooks.map(({ timings }) => timings?.totalMs ?? 0));

  return (
    <Table
      label="Hooks"
      rows={hooks}
      keyOf={(hook) => `${hook.key}:${hooks.indexOf(hook)}`}
      columns={[
        { name: "Event", width: "w-36 xl:w-52", cell: (hook) => <Trigger hook={hook} /> },
        { name: "Hook", cell: (hook) => <HookName hook={hook} /> },
        {
          name: "Defined in",
          optional: true,
          width: "w-1/5",
          cell: (hook) => <Origin hook={hook} project={project} />,
        },
        { name: "Runs", sort: sort("runs"), width: "w-16", right: true, cell: ({ runs }) => figure(runs) },
        { name: "Blocks", width: "w-16", right: true, cell: ({ blocks }) => figure(blocks) },
        {
          name: "Failures",
          sort: sort("failures"),
          width: "w-20",
          right: true,
          cell: ({ key, failures }) =>
            failures > 0 ? (
              <Link
                href={failuresHref(key)}
                aria-label={plural(failures, "failure")}
                className="font-medium text-danger underline underline-offset-2"
              >
                {figure(failures)}
              </Link>
            ) : (
              nothing
            ),
        },
        timing("Median", "medianMs"),
        timing("95th", "p95Ms", true),
        {
          ...timing("Total", "totalMs"),
          width: "w-28 xl:w-44",
          cell: ({ timings }) =>
            timings ? (
              <div className="flex items-center gap-2">
                <Bar share={timings.totalMs / mostMs} className="text-accent" />
                <span className="w-12">{formatTotal(timings.totalMs)}</span>
              </div>
            ) : (
              nothing
            ),
        },
      ]}
    />
  );
}

const Trigger = ({ hook: { event, definition } }: Cell) => (
  <span title={[event, definition?.matcher].filter(Boolean).join(" ")}>
    {event} <code className="text-muted text-xs">{definition?.matcher}</code>
  </span>
);

const HookName = ({ hook: { command, definition, problems } }: Cell) => (
  <div className="flex items-center gap-2">
    {command === null || definition?.ours ? (
      <span className="truncate text-muted">{command ?? "Not named by Claude Code"}</span>
    ) : (
      <code title={command} className="truncate text-xs">
        {command}
      </code>
    )}
    {definition?.async && <Badge>async</Badge>}
    {definition?.inEffect === false && (
      <Badge tone="warning" title="Its file is void, or hooks are switched off.">
        off
      </Badge>
    )}
    {problems.length > 0 && (
      <Badge tone="danger" title={problems.map(({ summary }) => summary).join("\n")}>
        {plural(problems.length, "problem")}
      </Badge>
    )}
  </div>
);

const Origin = ({ hook: { definition }, project }: Cell & { project: string }) =>
  definition ? (
    <div className="flex items-baseline gap-2">
      <span className="max-w-1/2 shrink-0 truncate text-muted max-lg:hidden">
        {definition.plugin?.name.split("@")[0] ?? definition.source}
      </span>
      <Path path={relativeTo(project, placeOfHook(definition))} />
    </div>
  ) : (
    <span
      className="text-muted"
      title="It came with --plugin-dir, --settings or a skill, or has been removed."
    >
      Only seen running
    </span>
  );
