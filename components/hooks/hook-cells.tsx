import { ChevronDown, ChevronRight } from "lucide-react";
import { Link } from "@/components/navigation/link";
import { Badge } from "@/components/ui/badge";
import { placeOfHook } from "@/domain/hooks/hook";
import {
  type HookGroup,
  type HookReport,
  marksOf,
  nameInGroup,
  narrowingOf,
  originOf,
  whyIdle,
} from "@/domain/hooks/report";
import { baseName, plural } from "@/domain/text/format";
import { HookName } from "./hook-name";

type Group = HookGroup<HookReport>;

/** Paths are shown from the project, or with its name where several are listed. */
export type Shorten = (text: string) => string;

/** When all of a group's hooks are off for one reason, its heading says so once. */
function sharedOffReason({ hooks }: Group): string | undefined {
  const [reason, ...others] = new Set(hooks.map((hook) => hook.definition?.off && whyIdle(hook)));
  return others.length === 0 ? reason : undefined;
}

const anyOf = new Intl.ListFormat("en-GB", { type: "disjunction" });

const Reason = ({ children }: { children: string }) => (
  <p className="wrap-anywhere whitespace-normal pb-1 font-normal text-muted text-xs">{children}</p>
);

interface GroupTitleProps {
  group: Group;
  open: boolean;
  href: string;
  shorten: Shorten;
}

export function GroupTitle({ group, open, href, shorten }: GroupTitleProps) {
  const Chevron = open ? ChevronDown : ChevronRight;
  const off = sharedOffReason(group);
  const troubled = group.hooks.filter(({ problems }) => problems.length > 0);
  return (
    <>
      <div className="flex h-6 items-center gap-2">
        <Link
          href={href}
          scroll={false}
          title={group.note ?? group.place}
          className="flex min-w-12 items-center gap-1"
        >
          <Chevron className="text-muted" />
          <span className="truncate">{group.title}</span>
        </Link>
        {off && <Badge tone="warning">off</Badge>}
        {!open && troubled.length > 0 && <Badge tone="danger">{plural(troubled.length, "problem")}</Badge>}
      </div>
      {off && <Reason>{shorten(off)}</Reason>}
    </>
  );
}

export function HookTitle({ hook, group, shorten }: { hook: HookReport; group: Group; shorten: Shorten }) {
  const { definition, suspects, command, neverFires } = hook;
  // That it never fires has a mark of its own.
  const problems = hook.problems.filter(({ code }) => code !== "never-fires");
  const marks = marksOf(hook);
  const idle = whyIdle(hook);
  const isOff = definition?.off && !sharedOffReason(group);
  const notes = [
    `On ${hook.event} ${narrowingOf(definition)}`,
    ...[
      idle,
      suspects.length > 0 ? `It is ${anyOf.format(suspects.map(({ name }) => name))}.` : group.note,
    ].flatMap((note) => note || []),
    ...marks.map(({ meaning }) => meaning),
    ...problems.map(({ summary }) => summary),
  ];
  return (
    <div className="sm:pl-4.5">
      <div
        className={`flex min-h-6 flex-wrap items-center gap-x-2 ${idle || definition?.ours ? "text-muted" : ""}`}
      >
        <HookName
          name={nameInGroup(hook)}
          command={command}
          place={definition ? placeOfHook(definition) : undefined}
          notes={notes}
        />
        {marks.map(({ mark, meaning }) => (
          <Badge key={mark} title={meaning}>
            {mark}
          </Badge>
        ))}
        {isOff && <Badge tone="warning">off</Badge>}
        {neverFires && (
          <Badge tone="danger" title={idle}>
            never fires
          </Badge>
        )}
        {problems.length > 0 && (
          <Badge tone="danger" title={problems.map(({ summary }) => summary).join("\n")}>
            {plural(problems.length, "problem")}
          </Badge>
        )}
      </div>
      <p className="truncate pb-1 text-muted text-xs sm:hidden">
        <Trigger hook={hook} />
      </p>
      {isOff && idle && <Reason>{shorten(idle)}</Reason>}
    </div>
  );
}

export function Trigger({ hook: { event, definition } }: { hook: HookReport }) {
  const text = narrowingOf(definition);
  return (
    <span title={`${event} ${text}`.trim()}>
      {event === "*" ? "Any event" : event} <code className="text-muted text-xs">{text}</code>
    </span>
  );
}

/** The heading has the folders, so a hook's own row needs only the file's name and the line. */
export const HookPlace = ({ hook: { definition } }: { hook: HookReport }) =>
  definition &&
  definition.source !== "session" && (
    <code title={placeOfHook(definition)} className="flex text-muted text-xs">
      <span className="truncate">{baseName(definition.file)}</span>:{definition.line}
    </code>
  );

export function GroupPlace({ group: { place, hooks }, shorten }: { group: Group; shorten: Shorten }) {
  const plugin = hooks[0] && originOf(hooks[0])?.plugin;
  return (
    place &&
    hooks[0]?.definition?.source !== "session" && (
      <code title={place} className="block truncate font-normal text-muted text-xs">
        {plugin ? plugin.name : shorten(place).replace(/[^/]*$/, "")}
      </code>
    )
  );
}
