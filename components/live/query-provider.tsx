"use client";

import { type Query, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { onChange } from "./changes";

/** The `meta` of a query that is loaded again at every change. */
export const followsChanges = { followsChanges: true };

const createClient = () =>
  new QueryClient({
    defaultOptions: {
      queries: {
        // The console is on this machine, so it answers when the browser is offline.
        networkMode: "always",
        // The stream tells when to ask again, and an answer is too cheap to keep.
        retry: false,
        refetchOnWindowFocus: false,
        gcTime: 0,
      },
    },
  });

const isDue = ({ meta, state }: Query) => meta === followsChanges || state.status === "error";

async function catchUp(client: QueryClient): Promise<void> {
  const due = { type: "active", predicate: isDue } as const;
  // A request that is under way may have missed this change, so one more follows it. To cancel it instead
  // would let a busy session starve its page.
  const load = () => client.refetchQueries(due, { cancelRefetch: false });
  if (client.isFetching(due) > 0) await load();
  await load();
}

/** Serves the components that load their own data. What has failed is tried again at the next change. */
export function QueryProvider({ children }: { children: ReactNode }) {
  const [client] = useState(createClient);
  useEffect(() => onChange(() => void catchUp(client)), [client]);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
