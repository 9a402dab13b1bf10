"use client";

import { useQueryStates } from "nuqs";
import { type FormEvent, useId, useState, useTransition } from "react";
import { hooksPage } from "@/components/navigation/pages";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/classes";

interface TryCallProps {
  /** `subject` names what the event's matchers are tested against, if anything. */
  events: { name: string; hasTool: boolean; subject?: string }[];
  asked: { event: string | null; tool: string | null; input: string | null };
}

const sampleInputs: Record<string, string> = {
  Bash: '{"command": "git push --force"}',
  Edit: '{"file_path": "src/index.ts"}',
  Write: '{"file_path": ".env"}',
  Read: '{"file_path": ".env"}',
  Grep: '{"pattern": "TODO"}',
  WebFetch: '{"url": "https://example.com"}',
  Agent: '{"subagent_type": "Explore"}',
};

const field = "h-7 min-w-0 rounded-md border border-edge bg-surface px-2 placeholder:text-muted";

/** What is tried goes into the address when it is sent, so an answer can be linked to. */
export function TryCall({ events, asked }: TryCallProps) {
  const [pending, startTransition] = useTransition();
  const [, change] = useQueryStates(hooksPage.params, { shallow: false, history: "push", startTransition });
  const [event, setEvent] = useState(asked.event ?? "PreToolUse");
  const [tool, setTool] = useState(asked.event ? (asked.tool ?? "") : "Bash");
  const [input, setInput] = useState(asked.input ?? "");
  const { hasTool, subject } = events.find(({ name }) => name === event) ?? {};
  const tools = useId();

  function choose(name: string) {
    setEvent(name);
    if (events.find((one) => one.name === name)?.subject !== subject) setTool("");
  }

  function send(submission: FormEvent) {
    submission.preventDefault();
    change({ event, tool: (subject && tool.trim()) || null, input: (hasTool && input.trim()) || null });
  }

  return (
    <form aria-label="Try a call" onSubmit={send} className="flex flex-wrap gap-2">
      <select
        aria-label="Event"
        value={event}
        onChange={({ target }) => choose(target.value)}
        className={cx(field, "w-44")}
      >
        {events.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {subject && (
        <input
          aria-label={hasTool ? "Tool" : subject}
          placeholder={hasTool ? "Tool" : subject}
          list={hasTool ? tools : undefined}
          value={tool}
          onChange={({ target }) => setTool(target.value)}
          className={cx(field, "w-40")}
        />
      )}
      <datalist id={tools}>
        {Object.keys(sampleInputs).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {hasTool && (
        <input
          aria-label="Input, as JSON"
          placeholder={Object.hasOwn(sampleInputs, tool) ? sampleInputs[tool] : "Its input, as JSON"}
          spellCheck={false}
          maxLength={4000}
          value={input}
          onChange={({ target }) => setInput(target.value)}
          className={cx(field, "flex-1 basis-56 font-mono text-xs")}
        />
      )}
      <Button type="submit" aria-disabled={pending}>
        Try
      </Button>
    </form>
  );
}
