import { IDLE_MS } from "@/components/time-scale/scale";
import { unique } from "@/domain/collections";
import type { Finding, Link } from "@/domain/findings/finding";
import { pathOf } from "@/domain/findings/path";
import type { Marks, Session } from "@/domain/sessions/session";
import { axisOf } from "./axis";
import { spread } from "./geometry";

const MOST_LANES = 7;
const MOST_THINGS = 5;
/** How much is drawn before and after the chosen finding. */
const MARGIN_MS = 30 * 60_000;
const PIN_ROOM = 0.035;

export type Row = { key: string } & ({ sessionId: string } | { thing: Link["through"]; role: string });

/** What a scene is made from. It asks only for what it will draw. */
export interface Sources {
  chosen: Finding | undefined;
  others: Finding[];
  /** The project's sessions that were active between two times, or its latest ones. */
  sessions(during?: { from: number; to: number }): Session[];
  timeOf(eventId: number): number | undefined;
  marksOf(sessionId: string, from: number, to: number): Marks;
}

const lane = (sessionId: string): Row => ({ key: `session ${sessionId}`, sessionId });

const thingRow = (thing: Link["through"], role = `shared ${thing.kind}`) => ({
  key: `${role}: ${thing.name}`,
  thing,
  role,
});

type ThingRow = ReturnType<typeof thingRow>;

/** What lies between two sessions: the thing that they share, and then the hook that passed it on. */
function stationsOf(finding: Finding, { through }: Link): { shared: ThingRow; hook?: ThingRow } {
  const path = pathOf(finding);
  if (!path) return { shared: thingRow(through) };
  const hook = thingRow({ kind: "hook", name: path.hook.name }, `${path.hook.event} hook`);
  return path.carrier ? { shared: thingRow(path.carrier), hook } : { shared: hook };
}

const rowsOf = ({ cause, shared, hook, effect }: Link & ReturnType<typeof stationsOf>): Row[] => [
  lane(cause.sessionId),
  shared,
  ...(hook ? [hook] : []),
  lane(effect.sessionId),
];

const distinct = (rows: Row[]) => [...new Map(rows.map((row) => [row.key, row])).values()];

function haveRoom(rows: Row[]): boolean {
  const things = rows.filter((row) => "thing" in row).length;
  return things <= MOST_THINGS && rows.length - things <= MOST_LANES;
}

/** The chosen finding and those around it in time, as rows, arrows and pins. An x is a fraction of the width. */
export function composeScene({ chosen, others, sessions, timeOf, marksOf }: Sources) {
  const timed = <Point extends { eventId: number }>(point: Point) => {
    const at = timeOf(point.eventId);
    return at === undefined ? [] : [{ ...point, at }];
  };
  const steps = (chosen?.story ?? []).flatMap((step, index) => timed({ ...step, number: index + 1 }));
  const linkOf = (finding: Finding) => {
    const { link } = finding;
    const [cause, effect] = link ? [...timed(link.cause), ...timed(link.effect)] : [];
    return link && cause && effect ? [{ finding, ...link, ...stationsOf(finding, link), cause, effect }] : [];
  };
  const links = chosen ? linkOf(chosen) : [];
  const ends = () => links.flatMap(({ cause, effect }) => [cause, effect]);
  const anchors = [...steps, ...ends()].sort((a, b) => a.at - b.at || a.eventId - b.eventId);

  const focus = chosen
    ? [+chosen.firstAt, +chosen.lastAt, ...anchors.map(({ at }) => at)]
    : sessions()
        .map(({ lastEventAt }) => +lastEventAt)
        .slice(0, MOST_LANES);
  const around = { from: Math.min(...focus) - MARGIN_MS, to: Math.max(...focus) + MARGIN_MS };

  const involved = [...steps.flatMap(({ sessionId }) => sessionId ?? []), ...(chosen?.sessionIds ?? [])];
  let rows = distinct([...links.flatMap(rowsOf), ...unique(involved).slice(0, MOST_LANES).map(lane)]);
  const admit = (more: Row[]) => {
    const all = distinct([...rows, ...more]);
    if (haveRoom(all)) rows = all;
    return rows === all;
  };
  for (const link of others.flatMap(linkOf)) {
    const near = link.effect.at >= around.from && link.effect.at <= around.to;
    if (near && admit(rowsOf(link))) links.push(link);
  }
  const active = sessions(chosen && around);
  const left = active.filter(({ id }) => !admit([lane(id)]));

  // Whichever finding is chosen, the same rows stand in the same order.
  links.sort((a, b) => a.cause.at - b.cause.at || a.effect.at - b.effect.at);
  rows = distinct([...links.flatMap(rowsOf), ...rows]);

  const from = Math.min(around.from, ...ends().map(({ at }) => at));
  const marks = rows.map((row) => ("sessionId" in row ? marksOf(row.sessionId, from, around.to) : undefined));
  const axis = axisOf(
    [...marks.flatMap((lane) => lane?.times ?? []), ...[...anchors, ...ends()].map(({ at }) => at)],
    Math.max(IDLE_MS, ...marks.map((lane) => 2 * (lane?.stepMs ?? 0))),
  );

  // Steps that are moments apart would hide each other, so their pins make room, and the arrow follows.
  const pinned = steps.toSorted((a, b) => a.at - b.at);
  const xs = spread(
    pinned.map(({ at }) => axis.xOf(at)),
    PIN_ROOM,
  );
  const rowOf = ({ key }: Row) => rows.findIndex((row) => row.key === key);
  const pins = pinned.map((step, index) => ({
    ...step,
    x: xs[index] ?? 0,
    row: step.sessionId === null ? -1 : rowOf(lane(step.sessionId)),
  }));

  const arrows = links.map((link) => {
    const { finding, shared, hook } = link;
    const point = ({ sessionId, eventId, at }: typeof link.cause) => ({
      x: pins.find((pin) => pin.eventId === eventId)?.x ?? axis.xOf(at),
      row: rowOf(lane(sessionId)),
    });
    const [cause, effect] = [point(link.cause), point(link.effect)];
    return {
      finding,
      through: shared.thing,
      cause,
      effect,
      node: { x: (cause.x + effect.x) / 2, row: rowOf(shared) },
      hook: hook && { name: hook.thing.name, x: effect.x, row: rowOf(hook) },
    };
  });

  return {
    rows: rows.map((row, index) => ({ ...row, marks: marks[index]?.times.map(axis.xOf) ?? [] })),
    arrows,
    pins,
    folds: axis.folds,
    ticks: axis.ticks,
    /** Sessions of the same time that there was no room for. */
    leftOut: left.length,
  };
}

export type Scene = ReturnType<typeof composeScene>;
