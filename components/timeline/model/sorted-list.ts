import { firstWhere } from "@/components/time-scale/search";

/** Items in an order in which no two are level. It remembers how much of it has stayed as it was. */
export class SortedList<Item> {
  readonly items: Item[] = [];
  #firstChange = Number.POSITIVE_INFINITY;

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  add(item: Item): void {
    this.items.splice(this.#change(item), 0, item);
  }

  /** The item must be in the list. */
  delete(item: Item): void {
    this.items.splice(this.#change(item), 1);
  }

  /** Counts an item as changed, because something else that is known of it has. */
  touch(item: Item): void {
    this.#change(item);
  }

  /** The lowest index that has changed since this was last asked, or infinity. */
  takeFirstChange(): number {
    const index = this.#firstChange;
    this.#firstChange = Number.POSITIVE_INFINITY;
    return index;
  }

  #change(item: Item): number {
    const last = this.items.at(-1);
    const index =
      last === undefined || this.compare(last, item) < 0
        ? this.items.length
        : firstWhere(this.items, (other) => this.compare(other, item) >= 0);
    this.#firstChange = Math.min(this.#firstChange, index);
    return index;
  }
}
