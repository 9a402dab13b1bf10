import type { Misread } from "@/domain/hooks/code";
import type { HookEntry, HookOrigin } from "@/domain/hooks/hook";
import type { Source } from "./sources";
import { rootOf } from "./supplied";

export type Hook = HookEntry & HookOrigin;

/** A hook, with what is true of all its code together. */
export interface Subject {
  hook: Hook;
  sources: readonly Source[];
  text: string;
  takesPayload: boolean;
  /** The events that a script may have been written for. Undefined when it asks, or is told, which one it is on. */
  eventsOf(source: Source): string[] | undefined;
}

export type Found = Omit<Misread, "script"> & { line: number };

export const linesAround = ({ text }: Source, line: number, reach: number) =>
  text
    .split("\n")
    .slice(Math.max(line - 1 - reach, 0), line + reach)
    .join("\n");

export const mentions = ({ text }: Subject, field: string) =>
  new RegExp(String.raw`["'.]${rootOf(field)}\b|[{,]\s*${rootOf(field)}\s*[,}:]`).test(text);
