import type { Kind } from "./kind";
import { noFields } from "./metadata";
import { everyValueOf } from "./search-text";

const PREFIX = "custom.";

/** A user's own event. Its fields mean nothing to us, whatever their names. */
export interface CustomObservation {
  kind: `${typeof PREFIX}${string}`;
  data: Record<string, unknown>;
}

export const isCustom = (name: string) => name.startsWith(PREFIX);

export const customKind = (name: string): Kind & { manual: string } => ({
  manual: "A script ran `hookscope emit NAME`",
  look: { name, icon: "dot" },
  digest: (data) => ({ label: JSON.stringify(data) }),
  metadata: noFields,
  searchText: (data) => everyValueOf(name.slice(PREFIX.length), data),
});
