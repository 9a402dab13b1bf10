const listeners = new Set<() => void>();

/** Lends the page's one stream to components that load their own data. It also fires on each reconnect. */
export function onChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Has the page and its loaders catch up. Whatever changes outside the database must say so here. */
export function announceChange(): void {
  for (const listener of listeners) listener();
}
