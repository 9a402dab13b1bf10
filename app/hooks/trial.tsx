import { FiringView } from "@/components/hooks/firing-view";
import { TryCall } from "@/components/hooks/try-call";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { listSessions } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import { launchOf } from "@/domain/sessions/launch";
import { isObject, parseJson } from "@/domain/text/json";
import { explainImagined } from "@/lib/actions/hooks/explain-imagined";
import { hasTool, traitsOf } from "@/lib/claude/dispatch/events";
import { acceptedEvents, NEWEST_CLIENT } from "@/lib/claude/versions";
import { consoleHost } from "@/lib/runtime/console-host";
import type { SectionProps } from "./sections";

const events = acceptedEvents(NEWEST_CLIENT)
  .toSorted()
  .map((name) => ({ name, hasTool: hasTool(name), subject: traitsOf(name)?.subject }));

export function Trial({ project, params: { event, tool, input }, href }: SectionProps & { project: string }) {
  const asked = { event, tool, input };
  return (
    <Section
      title="Try a call"
      note="Which hooks would it set off? Nothing is run."
      actions={
        event && (
          <ButtonLink small scroll={false} href={href({ event: null, tool: null, input: null })}>
            Clear
          </ButtonLink>
        )
      }
    >
      <TryCall key={JSON.stringify(asked)} events={events} asked={asked} />
      {event && <Answer project={project} event={event} tool={tool} input={input} />}
    </Section>
  );
}

function Answer({
  project,
  event,
  tool,
  input,
}: Record<"project" | "event", string> & Record<"tool" | "input", string | null>) {
  const host = consoleHost();
  const [latest] = listSessions(host.db, { project, limit: 1 }).items;
  try {
    const firing = explainImagined(host, {
      ...{ project, event, tool: tool ?? undefined },
      input: input === null ? undefined : parseInput(input),
      pluginDirs: latest && launchOf(latest)?.pluginDirs,
    });
    return <FiringView firing={firing} />;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return (
      <p role="alert" className="wrap-anywhere text-danger">
        {error.message}
      </p>
    );
  }
}

function parseInput(text: string): Record<string, unknown> {
  const { value, fault } = parseJson(text);
  if (isObject(value)) return value;
  const flaw = fault ? `has ${fault.reason} at column ${fault.column}` : "is not an object";
  throw new Refusal(`The input ${flaw}. Give it as JSON, such as {"command": "ls"}.`);
}
