/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const unique = <Item>(items: Iterable<Item>) => [...new Set(items)];

export const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);

/** Works out each answer once. Questions with the same key are the same question. */
export function memoized<Question, Answer>(
  answer: (question: Question) => Answer,
  keyOf: (question: Question) => unknown = (question) => question,
): (question: Question) => Answer {
  const known = new Map<unknown, { answer: Answer }>();
  return (question) => {
    const key = keyOf(question);
    const entry = known.get(key) ?? { answer: answer(question) };
    known.set(key, entry);
    return entry.answer;
  };
}
