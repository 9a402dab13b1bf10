/** One line of a test's report. */
export interface TestResult {
  check: "lint" | "session" | "isolation" | "hook" | "findings" | "leftovers";
  /** What was checked: a hook, a command, or a kind of finding. */
  name: string;
  status: "passed" | "failed" | "skipped";
  summary: string;
  /** Further lines for a person: how to mend it, or what differed. */
  details: string[];
}

export interface HookResult extends TestResult {
  check: "hook";
  event: string;
  command: string;
  file: string;
  line: number;
  runs: number;
  /** Of its runs: each kind of effect, the longest time and the most context. Null when that was not seen. */
  effect: string | null;
  durationMs: number | null;
  contextChars: number | null;
}

export interface LeftoversResult extends TestResult {
  check: "leftovers";
  files: string[];
  processes: string[];
}

export const describeFix = ({ label, detail }: { label: string; detail: string }) => `${label}. ${detail}`;
