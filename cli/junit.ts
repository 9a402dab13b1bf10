import type { TestResult } from "@/lib/actions/test/result";
import { inert } from "./output";

/** XML has no way to write most control characters, nor half of a surrogate pair. */
const escaped = (text: string) =>
  inert(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

function caseOf({ check, name, status, summary, details }: TestResult): string {
  const [message, text] = [escaped(summary), escaped([summary, ...details].join("\n"))];
  const body = {
    passed: `<system-out>${text}</system-out>`,
    failed: `<failure message="${message}">${text}</failure>`,
    skipped: `<skipped message="${message}"/>`,
  }[status];
  return `    <testcase classname="${check}" name="${escaped(name)}">${body}</testcase>`;
}

export function junitOf(suite: string, results: readonly TestResult[], seconds: number): string {
  const count = (wanted: TestResult["status"]) => results.filter(({ status }) => status === wanted).length;
  const totals = `tests="${results.length}" failures="${count("failed")}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="hookscope" ${totals}>`,
    `  <testsuite name="${escaped(suite)}" ${totals} skipped="${count("skipped")}" time="${seconds.toFixed(3)}">`,
    ...results.map(caseOf),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
