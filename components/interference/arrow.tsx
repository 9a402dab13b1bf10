import { FileCode, FileCog, Fingerprint, FolderGit2, ListTodo, Webhook } from "lucide-react";
import { findingTitle, lookOf } from "@/components/findings/finding-label";
import { Link } from "@/components/navigation/link";
import { cx, toneText } from "@/components/ui/classes";
import type { Link as FindingLink } from "@/domain/findings/finding";
import { baseName } from "@/domain/text/format";
import { hangAt, middleOf, type Point, percent, styleAt } from "./geometry";
import type { Scene } from "./scene";

export const thingIcons = {
  "state file": FileCog,
  task: ListTodo,
  "source file": FileCode,
  "work tree": FolderGit2,
  "session id": Fingerprint,
  hook: Webhook,
};

export const thingName = ({ kind, name }: FindingLink["through"]) =>
  kind === "task" || kind === "hook" ? name : baseName(name);

/** How far short of its lane's middle an arrow ends, to leave room for a pin. */
const CLEARANCE = 10;
const HEAD = 7;

type ArrowProps = Scene["arrows"][number] & { chosen: boolean; href: string };

/** From the cause, along the row of the shared thing and through its node and any hook, to the effect. */
export function Arrow({ finding, through, cause, node, hook, effect, chosen, href }: ArrowProps) {
  const Icon = thingIcons[through.kind];
  const tone = finding.status === "open" ? toneText[lookOf(finding).tone] : "text-accent";
  const down = effect.row > (hook ?? node).row;
  const tip = middleOf(effect.row) + (down ? -CLEARANCE : CLEARANCE);
  const pillAt = (point: Point) => ({
    ...styleAt(point),
    translate: `-${percent(chosen ? hangAt(point.x) : 0.5)} -50%`,
  });
  const pill = cx(
    "absolute flex h-6 w-max max-w-64 items-center gap-1.5 rounded-full bg-surface",
    chosen ? "z-3 border-2 border-current px-2" : "z-1 min-w-6 justify-center border border-edge",
  );

  return (
    <div className={chosen ? tone : "text-muted"}>
      <div className={chosen ? "*:z-2" : "opacity-45"}>
        <Elbow lane={cause} node={node} short={0} bold={chosen} />
        {hook && <Elbow lane={hook} node={node} short={0} bold={chosen} />}
        <Elbow lane={effect} node={hook ?? node} short={CLEARANCE + HEAD} bold={chosen} />
        <span style={styleAt(cause)} className="-translate-1/2 absolute size-2 rounded-full bg-current" />
        <span
          style={{ left: percent(effect.x), top: down ? tip - HEAD : tip, height: HEAD }}
          className={cx(
            "absolute w-2.5 -translate-x-1/2 bg-current [clip-path:polygon(0_0,100%_0,50%_100%)]",
            !down && "rotate-180",
          )}
        />
      </div>
      <Link
        href={href}
        scroll={false}
        aria-label={`${findingTitle(finding)} through ${thingName(through)}`}
        aria-current={chosen || undefined}
        title={finding.summary}
        style={pillAt(node)}
        className={cx(pill, !chosen && "hover:border-ink hover:text-ink")}
      >
        <Icon />
        {chosen && <code className="truncate font-medium text-xs">{thingName(through)}</code>}
      </Link>
      {hook && (
        <span title={hook.name} style={pillAt(hook)} className={pill}>
          <Webhook />
          {chosen && <code className="truncate font-medium text-xs">{hook.name}</code>}
        </span>
      )}
    </div>
  );
}

/** Two borders of a box, which keep their width and their round corner however wide the window is. */
function Elbow({ lane, node, short, bold }: { lane: Point; node: Point; short: number; bold: boolean }) {
  const [above, before] = [lane.row < node.row, lane.x <= node.x];
  const width = bold ? 2 : 1;
  const [vertical, horizontal] = [above ? "Bottom" : "Top", before ? "Left" : "Right"];
  return (
    <span
      className="absolute border-current"
      style={{
        left: `calc(${percent(Math.min(lane.x, node.x))} - ${width / 2}px)`,
        width: `calc(${percent(Math.abs(lane.x - node.x))} + ${width}px)`,
        top: above ? middleOf(lane.row) + short : middleOf(node.row) - width / 2,
        height: Math.abs(middleOf(lane.row) - middleOf(node.row)) - short + width / 2,
        [`border${vertical}Width`]: width,
        [`border${horizontal}Width`]: width,
        [`border${vertical}${horizontal}Radius`]: lane.x === node.x ? 0 : 10,
      }}
    />
  );
}
