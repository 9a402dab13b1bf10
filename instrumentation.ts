/** A page or a route may be the first to come upon a damaged part of the database. */
export async function onRequestError(error: unknown): Promise<void> {
  const { consoleHost } = await import("@/lib/runtime/console-host");
  consoleHost().noteFailure(error);
}
