import type { History } from "@/domain/findings/history";

/** A reading of a history that several rules need, made once for them all. */
export function shared<Reading>(read: (history: History) => Reading): (history: History) => Reading {
  const readings = new WeakMap<History, { reading: Reading }>();
  return (history) => {
    const known = readings.get(history) ?? { reading: read(history) };
    readings.set(history, known);
    return known.reading;
  };
}

/** The same, for a reading of what has happened since some time. */
export function sharedByTime<Reading>(read: (history: History, since: Date) => Reading): typeof read {
  const readingsOf = shared(() => new Map<number, Reading>());
  return (history, since) => {
    const reading = readingsOf(history).get(+since) ?? read(history, since);
    readingsOf(history).set(+since, reading);
    return reading;
  };
}
