export const ROW_HEIGHT = 40;

export interface Point {
  x: number;
  row: number;
}

export const percent = (place: number) => `${(place * 100).toFixed(2)}%`;

export const middleOf = (row: number) => (row + 0.5) * ROW_HEIGHT;

export const styleAt = ({ x, row }: Point) => ({ left: percent(x), top: middleOf(row) });

/** How much of a label lies left of its place: half, but near an edge it slides inwards and still covers it. */
export const hangAt = (place: number) => Math.min(place * 3, Math.max(0.5, place * 3 - 2));
