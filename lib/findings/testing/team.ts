import { createHistory, PROJECT } from "./history";
import type { SessionBuilder } from "./session";

/* Generated sessions that share a repository, a CLAUDE.md, a small vocabulary and ordinary hooks. */

const verbs = "Add,Fix,Refactor,Remove,Speed up,Document,Validate,Cache,Retry,Rename,Paginate,Test".split(
  ",",
);
const areas = "cart,checkout,invoice,payment,refund,coupon,login,search,shipping,catalog,webhook,tax".split(
  ",",
);
const parts = "totals,form,endpoint,schema,emails,queue,handler,export,limits,rounding,history,errors".split(
  ",",
);
const reasons = [
  "because customers see stale prices",
  "so that the nightly import stops timing out",
  "before the release on Friday",
  "and keep the public API as it is",
  "for guests as well as members",
  "without touching the database",
];
const rules = [
  "Amounts are integer cents, never floats",
  "Use pnpm, never npm or yarn",
  "Every endpoint validates its input with zod",
  "Migrations are append-only and reviewed by the platform team",
  "Run the tests before you stop",
  "Never log card numbers or customer addresses",
];
const closings = [
  "All tests pass.",
  "Let me know if you want any changes.",
  "The build is green and lint is clean.",
];
const smallTalk = ["continue", "Run the tests", "Fix the failing tests", "Commit and push", "Yes, go ahead"];
const nags = [
  "Run the tests before you stop.",
  "Fix the failing tests first.",
  "Update the changelog and the API docs.",
];

/** How a plugin may pass a text on. */
const disguises: ((text: string) => string)[] = [
  (text) => `Where you left off: ${text}`,
  (text) => `## Recent work\n- ${text.slice(0, 70)}…`,
  (text) => `Memory: ${JSON.stringify({ last: `"${text}"\n` })}`,
  (text) => text.replace(/(.{25,}?) /g, "$1\n> "),
  (text) => `Earlier: ${text.split(" ").reverse().join(" ").toLowerCase()}`,
];

/** Four sessions take five turns each. With `leak`, a hook then hands one of them another's prompt or reply. */
export function generateTeam(seed: number, { leak = false } = {}) {
  let state = Math.imul(seed, 0x9e3779b1);
  function below(limit: number): number {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)] as Item;
  const task = () => `${pick(verbs)} the ${pick(areas)} ${pick(parts)} ${pick(reasons)}`;

  const history = createHistory();
  const issues = Array.from({ length: 4 }, task);
  const commits: string[] = [];
  const edited: string[] = [];
  const spoken: { session: SessionBuilder; text: string }[] = [];
  const hasBriefing = below(2) === 0;
  let sayings = 0;

  function tell(session: SessionBuilder, event: string, command: string, stdout: string): void {
    sayings++;
    session.hookRun({ event, command, exitCode: 0, stdout });
  }
  function block(session: SessionBuilder, command: string, reason: string): void {
    sayings++;
    session.blocked(reason, command);
    if (below(2) === 0) session.reply(`The hook says: ${reason}`);
  }

  function start(): SessionBuilder {
    const session = history.session();
    if (hasBriefing)
      tell(session, "SessionStart", "./issues.sh", issues.map((one, nth) => `#${nth} ${one}`).join("\n"));
    if (remembered) tell(session, "SessionStart", "./memory.sh", `Last time: ${remembered}`);
    return session;
  }

  function turn(session: SessionBuilder): void {
    const prompt = pick([task(), task(), pick(smallTalk), hasBriefing ? pick(issues) : task()]);
    const [area, part] = [pick(areas), pick(parts)];
    const file = `src/${area}/${part}.ts`;
    session.prompt(prompt);
    if (below(3) === 0) tell(session, "UserPromptSubmit", "cat CLAUDE.md", rules.join(".\n"));
    const git = [...edited.slice(-3).map((path) => ` M ${path}`), ...commits.slice(-3)].join("\n");
    if (git && below(3) === 0) tell(session, "UserPromptSubmit", "./git.sh", git);

    const code = `const ${area} = await load(${part}, currency, locale);`;
    session.write(file, code);
    edited.push(file);
    if (below(4) === 0) session.write(`docs/${area}.md`, `# The ${area}\n\n${prompt}.\n\nSee ${file}.\n`);
    if (below(3) === 0) {
      session.bash(`git commit -am "${prompt}"`);
      commits.push(`${(0x1000000 + below(0xfffffff)).toString(16)} ${prompt}`);
    }
    if (below(4) === 0) block(session, "./nag.sh", pick(nags));
    if (below(5) === 0)
      block(session, "./lint.sh", `Lint failed in ${pick(edited)}\n${file}:3:7 unused\n3 | ${code}`);

    const quote = below(3) === 0 ? ` As CLAUDE.md says: ${pick(rules)}.` : "";
    const reply = `I changed the ${area} ${part} and the ${pick(areas)} ${pick(parts)} in ${file}.${quote} ${pick(closings)}`;
    session.stop(reply);
    if (below(4) === 0)
      tell(session, "SessionStart", "./after-compaction.sh", `You were asked: ${prompt}\n${reply}`);
    spoken.push(
      { session, text: reply },
      ...(smallTalk.includes(prompt) || issues.includes(prompt) ? [] : [{ session, text: prompt }]),
    );
  }

  const remembered = below(2) === 0 ? task() : undefined;
  if (remembered) history.session({ project: PROJECT }).prompt(remembered).stop().end();
  const sessions = Array.from({ length: 4 }, start);
  for (let round = 0; round < 5; round++) sessions.forEach(turn);

  const leaked = leak ? pick(spoken) : undefined;
  if (leaked) {
    const victim = pick(sessions.filter((session) => session !== leaked.session));
    const text = pick(disguises)(leaked.text);
    if (below(2) === 0) block(victim, "./leak.sh", text);
    else tell(victim, "UserPromptSubmit", "./leak.sh", text);
  }
  return { history, sayings, owner: leaked?.session.id };
}
