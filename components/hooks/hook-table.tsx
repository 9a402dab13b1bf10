import { Link } from "@/components/navigation/link";
import { Bar } from "@/components/ui/bar";
import { type Column, Table } from "@/components/ui/table";
import {
  type Figures,
  type HookGroup,
  type HookOrder,
  type HookReport,
  totalsOf,
} from "@/domain/hooks/report";
import { countHooks } from "@/domain/hooks/tally";
import { formatCount, formatTotal, plural } from "@/domain/text/format";
import { GroupPlace, GroupTitle, HookPlace, HookTitle, type Shorten, Trigger } from "./hook-cells";

interface HookTableProps {
  groups: HookGroup<HookReport>[];
  /** Whether a group's hooks are listed under its totals. */
  isOpen(group: HookGroup<HookReport>): boolean;
  order: HookOrder | undefined;
  shorten: Shorten;
  /** `key` is a hook's or a group's. */
  hrefs: {
    toggle(key: string): string;
    order(order: HookOrder | undefined): string;
    failures(key: string): string;
    context(key: string): string;
  };
}

/** A group's totals, or one of its hooks. */
type Row = Figures & { key: string; group: HookGroup<HookReport>; hook?: HookReport };

const nothing = <span className="font-normal text-muted">–</span>;

const figure = (count: number) => (count > 0 ? count.toLocaleString("en-US") : nothing);

export function HookTable({ groups, isOpen, order, shorten, hrefs }: HookTableProps) {
  const rows = groups.flatMap((group): Row[] => [
    { ...totalsOf(group.hooks), key: group.key, group },
    ...(isOpen(group) ? group.hooks.map((hook) => ({ ...hook, group, hook })) : []),
  ]);
  const mostMs = Math.max(1, ...rows.map(({ waitedMs }) => waitedMs));

  const sorted = (name: string, by: HookOrder, column: Omit<Column<Row>, "name">): Column<Row> => ({
    name,
    right: true,
    sort: { href: hrefs.order(by === order ? undefined : by), current: by === order },
    ...column,
  });
  const timing = (name: string, field: "medianMs" | "p95Ms") =>
    sorted(name, field, {
      width: "w-20",
      optional: "xl",
      cell: ({ hook }) => hook && (hook.timings ? formatTotal(hook.timings[field]) : nothing),
    });

  return (
    <Table
      label="Hooks"
      rows={rows}
      keyOf={({ key }) => key}
      dense
      isTotal={({ hook }) => !hook}
      columns={[
        {
          name: "Hook",
          cell: ({ group, hook }) =>
            hook ? (
              <HookTitle hook={hook} group={group} shorten={shorten} />
            ) : (
              <GroupTitle
                group={group}
                open={isOpen(group)}
                href={hrefs.toggle(group.key)}
                shorten={shorten}
              />
            ),
        },
        {
          name: "Event",
          width: "w-36 md:w-47 2xl:w-1/5",
          optional: "sm",
          cell: ({ group, hook }) =>
            hook ? (
              <Trigger hook={hook} />
            ) : (
              <span className="font-normal text-muted">{plural(countHooks(group.hooks), "hook")}</span>
            ),
        },
        {
          name: "Defined in",
          width: "w-47",
          optional: "md",
          cell: ({ group, hook }) =>
            hook ? <HookPlace hook={hook} /> : <GroupPlace group={group} shorten={shorten} />,
        },
        sorted("Runs", "runs", { width: "w-16", optional: "sm", cell: ({ runs }) => figure(runs) }),
        sorted("Blocks", "blocks", { width: "w-16", optional: true, cell: ({ blocks }) => figure(blocks) }),
        sorted("Failures", "failures", {
          width: "w-18",
          cell: ({ key, failures }) =>
            failures > 0 ? (
              <Link
                href={hrefs.failures(key)}
                aria-label={plural(failures, "failure")}
                className="font-medium text-danger underline underline-offset-2"
              >
                {figure(failures)}
              </Link>
            ) : (
              nothing
            ),
        }),
        sorted("Context", "contextChars", {
          width: "w-18",
          cell: ({ key, contextChars }) =>
            contextChars > 0 ? (
              <Link
                href={hrefs.context(key)}
                title={`${plural(contextChars, "character")} told to the model`}
                className="text-accent hover:underline"
              >
                {formatCount(contextChars)}
              </Link>
            ) : (
              nothing
            ),
        }),
        timing("Median", "medianMs"),
        timing("95th", "p95Ms"),
        sorted("Waited", "waitedMs", {
          width: "w-21 lg:w-32 2xl:w-40",
          cell: ({ hook, waitedMs }) =>
            waitedMs > 0 ? (
              <div className="flex items-center justify-end gap-2">
                <Bar
                  share={waitedMs / mostMs}
                  className={`max-lg:hidden ${hook ? "text-accent/60" : "text-accent"}`}
                />
                <span className="w-14 shrink-0">{formatTotal(waitedMs)}</span>
              </div>
            ) : (
              nothing
            ),
        }),
      ]}
    />
  );
}
