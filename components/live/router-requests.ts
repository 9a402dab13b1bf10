import { reportLost, untilBack } from "./connection";

/**
 * Keeps a console that stops from taking the page with it. When the router's request for a page fails, Next leaves
 * for the browser's error page, and an answer that is cut short throws while it renders. So the router gets only
 * whole answers, and its request for a page waits until the console is back.
 *
 * Next's own `useOffline` covers no answer that is cut, and repeats actions, which may have been carried out.
 * Returns the way to undo this.
 */
export function protectRouterRequests(): () => void {
  const plainFetch = window.fetch;

  async function fetchWhole(...request: Parameters<typeof fetch>): Promise<Response> {
    const response = await plainFetch(...request);
    // A copy is read, since the router needs the `url` that a new Response would lack.
    await response.clone().arrayBuffer();
    return response;
  }

  window.fetch = async (input, init) => {
    if (init?.method === "POST") return fetchWhole(input, init);
    if (!new Headers(init?.headers).has("rsc")) return plainFetch(input, init);
    for (;;) {
      await untilBack();
      try {
        return await fetchWhole(input, init);
      } catch (error) {
        if (init?.signal?.aborted) throw error;
        reportLost();
      }
    }
  };
  return () => {
    window.fetch = plainFetch;
  };
}
