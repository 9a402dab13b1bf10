let last: Promise<unknown> = Promise.resolve();

/**
 * Refreshes and writes to the URL take turns. When the URL is written during a refresh, Next goes back to the page
 * as it was before, and may then reload it or never finish the refresh.
 */
export function inTurn(work: () => Promise<unknown> | undefined): void {
  last = last.then(work).catch(() => {});
}
