export const ROW_HEIGHT = 40;

export interface Point {
  x: number;
  row: number;
}

export const percent = (x: number) => `${(x * 100).toFixed(2)}%`;

export const middleOf = (row: number) => (row + 0.5) * ROW_HEIGHT;

export const styleAt = ({ x, row }: Point) => ({ left: percent(x), top: middleOf(row) });

/** How much of a label lies left of its x: half, but near an edge it slides inwards and still covers it. */
export const hangAt = (x: number) => Math.min(x * 3, Math.max(0.5, x * 3 - 2));

/** Ascending xs, each moved as little as leaves `room` between neighbours and all within the drawing. */
export function spread(xs: readonly number[], room: number): number[] {
  let floor = 0;
  return xs.map((x, index) => {
    const moved = Math.min(Math.max(x, floor), 1 - (xs.length - 1 - index) * room);
    floor = moved + room;
    return moved;
  });
}
