import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import * as z from "zod";
import { messageOf } from "@/domain/errors";
import type { HookEntry, HookFile, HookOrigin } from "@/domain/hooks/hook";
import { hashId } from "@/domain/text/hash";
import { isDeeperThan, isObject, MAX_DEPTH, parseJson, placeOf } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { ownEntries } from "@/lib/claude/settings/own-entries";
import { childrenOf, membersOf } from "@/lib/claude/settings/splice";
import { readList, writeList } from "@/lib/home/lists";
import type { Env } from "@/lib/platform/env";
import { attempt, statOf, textOf } from "@/lib/platform/files";
import { type Answer, askDoctor, refusalOf } from "./ask";
import { disarmed } from "./copy";
import { findClient, stampOfProgram } from "./program";

/** The client's latest word on a settings file. */
const verdictSchema = z.object({
  file: z.string(),
  /** Of the copy and of the client that it was put to. */
  digest: z.string(),
  client: z.string(),
  /** `value` is a digest of what stood at the key. */
  complaints: z.array(
    z.object({ key: z.string(), message: z.string(), contained: z.boolean(), value: z.string() }),
  ),
  /** Why the client did not judge this copy. The complaints are then those of an earlier one. */
  unchecked: z.string().optional(),
  retryAt: z.number().optional(),
});

type Verdict = z.infer<typeof verdictSchema>;

export interface Unjudged {
  file: string;
  reason: string;
}

const RETRY_MS = 5 * 60_000;

const readVerdicts = ({ verdicts }: ClaudePaths) => attempt(() => readList(verdicts, verdictSchema)) ?? [];

const verdictOn = (claude: ClaudePaths, file: string) =>
  readVerdicts(claude).find((one) => one.file === file);

/** What to put to the client. Nothing for a file that has no bearing on hooks, is not JSON, or is all ours. */
function questionOf({ source, file }: HookOrigin) {
  const text = ["user", "project", "local"].includes(source) ? (textOf(file) ?? "") : "";
  const { value } = /hooks|enabledPlugins/i.test(text) ? parseJson(text) : {};
  if (!isObject(value) || isDeeperThan(MAX_DEPTH, value) || isAllOurs(value)) return undefined;
  const copy = disarmed(value);
  return { text, copy, digest: hashId(JSON.stringify(copy)) };
}

function isAllOurs({ hooks, ...others }: Record<string, unknown>): boolean {
  if (!isObject(hooks) || Object.keys(others).length > 0) return false;
  return Object.entries(hooks).every(([event, groups]) => {
    const ours = ownEntries([event]).map(({ matcher, command }) => ({
      matcher,
      hooks: [{ type: "command", command }],
    }));
    return JSON.stringify(groups) === JSON.stringify(ours);
  });
}

/**
 * Has the client judge each file that it has not judged as it now is or, with `afresh`, every one. It takes a
 * moment for each, so nothing that a session waits for may call it. Returns those that stay unchecked.
 */
export function askClient(
  { claude, env }: { claude: ClaudePaths; env: Env },
  origins: readonly HookOrigin[],
  { afresh = false } = {},
): Unjudged[] {
  const program = findClient(claude, env);
  const client = program && stampOfProgram(program);
  let refusal: [Answer | undefined] | undefined;

  return origins.flatMap((origin) => {
    const { file, source } = origin;
    const question = questionOf(origin);
    if (!question) return [];
    if (!program || !client) return { file, reason: "Claude Code was not found" };

    const { text, copy, digest } = question;
    let verdict = verdictOn(claude, file);
    const isCurrent = verdict?.digest === digest && verdict.client === client;
    try {
      if (afresh || !isCurrent || (verdict?.retryAt ?? Infinity) < Date.now()) {
        refusal ??= [refusalOf(program, env)];
        const answer = refusal[0] ?? askDoctor(program, env, copy, source === "user");
        verdict = { file, digest, client, ...outcomeOf(answer, text, verdict) };
        const others = readVerdicts(claude).filter((other) => other.file !== file && statOf(other.file));
        writeList(claude.verdicts, [...others, verdict]);
      }
    } catch (error) {
      return { file, reason: messageOf(error) };
    }
    return verdict?.unchecked ? { file, reason: verdict.unchecked } : [];
  });
}

function outcomeOf(answer: Answer, text: string, before: Verdict | undefined) {
  if ("unchecked" in answer) {
    const { unchecked, passing } = answer;
    // Another version of the client may well take what the last one refused.
    if (!passing) return { unchecked, complaints: [] };
    return { unchecked, complaints: before?.complaints ?? [], retryAt: Date.now() + RETRY_MS };
  }
  return { complaints: answer.complaints.map((one) => ({ ...one, value: digestOf(nodeAt(text, one.key)) })) };
}

/** Whether the client has seen the file as it now is, or there is nothing in it to show. */
export function isJudged(claude: ClaudePaths, origin: HookOrigin): boolean {
  const [question, verdict] = [questionOf(origin), verdictOn(claude, origin.file)];
  return !question || (verdict?.digest === question.digest && !verdict.unchecked);
}

/**
 * The file with the faults that the client found, in place of those that we can tell by ourselves. Until it has
 * seen an edit, a complaint stands for as long as its value does. This only reads.
 */
export function withVerdict<File extends HookFile>(claude: ClaudePaths, file: File): File {
  const verdict = file.plugin ? undefined : verdictOn(claude, file.file);
  const question = verdict && questionOf(file);
  if (!verdict || !question) return file;

  const { text, digest } = question;
  const isFinal = verdict.digest === digest && !verdict.unchecked;
  const standing = verdict.complaints
    .map((complaint) => ({ ...complaint, node: nodeAt(text, complaint.key) }))
    .filter(({ node, value }) => isFinal || digestOf(node) === value);
  const faults = standing.map(({ key, message, contained, node }) => ({
    reason: `${key ? `a "${key}"` : "a top level"} that Claude Code rejects (${message})`,
    ...placeOf(text, node.offset),
    ...(contained && { contained }),
  }));
  const own = isFinal ? [] : file.faults.filter(({ line }) => !faults.some((fault) => fault.line === line));
  const isDropped = ({ event, command, url, prompt }: HookEntry) =>
    standing.some(
      ({ key, contained, node }) =>
        contained &&
        key.split(".")[1] === event &&
        JSON.stringify(getNodeValue(node)).includes(JSON.stringify(command ?? url ?? prompt ?? null)),
    );
  return { ...file, hooks: file.hooks.filter((hook) => !isDropped(hook)), faults: [...faults, ...own] };
}

/** The value at a key or, where that is missing, what should hold it. */
function nodeAt(text: string, key: string): Node {
  let node = parseTree(text) as Node;
  for (const step of key.split(".")) {
    const next = node.type === "array" ? childrenOf(node)[Number(step)] : membersOf(node).get(step);
    if (!next) break;
    node = next;
  }
  return node;
}

const digestOf = (node: Node) => hashId(JSON.stringify(getNodeValue(node)));
