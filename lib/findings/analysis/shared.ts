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
