import { SortedList } from "./sorted-list";

type Undo = () => void;

/** The only way in which a step may change its state, since each of these can be undone. */
export class Edits {
  constructor(private readonly undos?: Undo[]) {}

  assign<Target, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
    const before = target[key];
    target[key] = value;
    this.undos?.push(() => (target[key] = before));
  }

  push<Item>(list: Item[], item: Item): void {
    list.push(item);
    this.undos?.push(() => list.pop());
  }

  set<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
    const before = map.get(key);
    map.set(key, value);
    this.undos?.push(() => (before === undefined ? map.delete(key) : map.set(key, before)));
  }

  add<Item>(list: SortedList<Item>, item: Item): void {
    list.add(item);
    this.undos?.push(() => list.delete(item));
  }

  delete<Item>(list: SortedList<Item>, item: Item): void {
    list.delete(item);
    this.undos?.push(() => list.add(item));
  }
}

export interface Reducer<Item, State> {
  compare(a: Item, b: Item): number;
  start(): State;
  step(state: State, item: Item, edits: Edits): void;
  /** How many of the latest steps can be undone. Each takes memory; a change before them starts over. */
  undoDepth: number;
}

/**
 * A sorted list, reduced to a state. After a change it undoes its steps back to there and takes them again,
 * so a change costs its distance from the end, and the state is what it would be from scratch.
 */
export class Reduction<Item, State> extends SortedList<Item> {
  #state: State;
  #steps = 0;
  /** For each of the latest steps. */
  #undos: Undo[][] = [];

  constructor(private readonly reducer: Reducer<Item, State>) {
    super(reducer.compare);
    this.#state = reducer.start();
  }

  /** It is changed in place: what was read from it is good until the list next changes. */
  reduce(): State {
    const { step, undoDepth } = this.reducer;
    this.#rewindTo(Math.min(this.takeFirstChange(), this.#steps));
    for (const item of this.items.slice(this.#steps)) {
      const undos: Undo[] | undefined = this.items.length - this.#steps++ <= undoDepth ? [] : undefined;
      step(this.#state, item, new Edits(undos));
      if (undos) this.#undos.push(undos);
      else this.#undos.length = 0;
    }
    this.#undos.splice(0, this.#undos.length - undoDepth);
    return this.#state;
  }

  #rewindTo(steps: number): void {
    const kept = this.#undos.length - (this.#steps - steps);
    if (kept < 0) [this.#state, this.#steps, this.#undos] = [this.reducer.start(), 0, []];
    else {
      for (const undo of this.#undos.splice(kept).flat().reverse()) undo();
      this.#steps = steps;
    }
  }
}
