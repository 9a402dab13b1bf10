export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A scenario's time. It starts in the past, moves only when told to, and never passes the present. */
export class Clock {
  private time: number;

  constructor(ago: number) {
    this.time = Date.now() - ago;
  }

  /** Moves on, and tells the time. */
  pass(ms = 5): Date {
    this.time = Math.min(this.time + ms, Date.now());
    return new Date(this.time);
  }

  /** From here on it is the real clock. */
  catchUp(): void {
    this.time = Date.now();
  }

  /** Starts all the works at about this moment, and moves on to the end of the longest. */
  together(works: readonly (() => void)[]): void {
    const start = this.time;
    const ends = works.map((work, nth) => {
      this.time = start + nth * 150;
      work();
      return this.time;
    });
    this.time = Math.max(start, ...ends);
  }
}
