import type * as z from "zod";
import type { Digest } from "@/domain/events/digest";
import { type Payload, payloadSchema } from "@/domain/events/payload";
import { oneLine } from "@/domain/text/format";
import { clientKind, clientKinds } from "./client";
import { customKind, isCustom } from "./custom";
import type { Kind } from "./kind";
import { fields } from "./metadata";
import { envKinds } from "./own/env";
import { hookKinds } from "./own/hooks";
import { hookscopeKinds } from "./own/hookscope";
import { loopKinds } from "./own/loops";
import { sessionKinds } from "./own/sessions";
import { taskKinds } from "./own/tasks";
import { textsOf } from "./search-text";

export { type CustomObservation, isCustom } from "./custom";

export const ownKinds = {
  ...sessionKinds,
  ...envKinds,
  ...hookKinds,
  ...loopKinds,
  ...taskKinds,
  ...hookscopeKinds,
};

export type OwnKind = keyof typeof ownKinds;
export type DataOf<Name extends string> = Name extends OwnKind
  ? z.infer<(typeof ownKinds)[Name]["schema"]>
  : Payload;

/** Something that hookscope itself has to say: one of its kinds, with data of the right shape. */
export type OwnObservation = { [Name in OwnKind]: { kind: Name; data: DataOf<Name> } }[OwnKind];

type Data = Record<string, unknown>;

export const isOwnKind = (name: string): name is OwnKind => Object.hasOwn(ownKinds, name);
export const isNote = (name: string) => isOwnKind(name) && !("look" in ownKinds[name]);

const declared = new Map<string, Kind>([
  ...Object.keys(clientKinds).map((name) => [name, clientKind(name)] as const),
  // A name is always stored with data of its own kind. A note gets a look and a digest that nobody sees.
  ...Object.entries(ownKinds).map(
    ([name, kind]) => [name, { look: { name, icon: "dot" }, digest: () => ({}), ...kind } as Kind] as const,
  ),
]);

/** Any name that is neither ours nor a user's is the client's. */
export const kindOf = (name: string): Kind =>
  declared.get(name) ?? (isCustom(name) ? customKind(name) : clientKind(name));

export const isRoutine = (name: string) => kindOf(name).routine ?? false;

export const kindsWithToolContent = [...declared].flatMap(([name, kind]) => (kind.toolContent ? name : []));

/** Stored data as its kind's type. */
export function dataOf<Name extends string>(name: Name, data: unknown): DataOf<Name> {
  return (isOwnKind(name) ? ownKinds[name].schema : payloadSchema).parse(data) as DataOf<Name>;
}

export function digestOf(name: string, data: Data): Digest {
  const {
    label = "",
    tool = null,
    toolUseId = null,
    file = null,
    failed = false,
    durationMs = null,
    tokens = 0,
  } = kindOf(name).digest(data);
  return { label: oneLine(label), tool, toolUseId, file, failed, durationMs, tokens };
}

export const searchTextOf = (name: string, data: Data): string => (kindOf(name).searchText ?? textsOf)(data);

/** An observation's data without its content. */
export function metadataOf(name: string, data: object): unknown {
  const { metadata } = kindOf(name);
  return (typeof metadata === "function" ? metadata : fields(metadata))(data);
}
