import { Choices } from "@/components/navigation/choices";
import { contextPage, hooksPage } from "@/components/navigation/pages";
import { ProjectPicker } from "@/components/navigation/project-picker";
import { listNamesakes } from "@/db/queries/namesakes";
import { groupHooks, type ListedHook } from "@/domain/hooks/report";
import { projectName } from "@/domain/sessions/project-name";
import { localProjects, type Reading } from "@/lib/actions/hooks/gather-hooks";

export const LATELY = { sessions: 100, asLaunched: true };

export type Scope = ReturnType<typeof scopeOf>;

/** The project that an address means, or all of them. */
export function scopeOf(context: Reading, asked: { project: string | null; all: boolean }) {
  const { claude, env } = context;
  const known = localProjects(context);
  // Before any session, the config folder stands in for a project: the user's own hooks apply to it.
  const project = asked.all && known.length > 0 ? null : (asked.project ?? known[0] ?? claude.config);
  const namesakes = listNamesakes(context.db);
  const prefixes = (project === null ? known : [project])
    .map((path): [string, string] => [path, project === null ? `${projectName(path, namesakes)}/` : ""])
    .concat(env.HOME ? [[env.HOME, "~/"]] : [])
    .sort(([a], [b]) => b.length - a.length);
  const shorten = (text: string) =>
    prefixes.reduce((short, [path, name]) => short.replaceAll(`${path}/`, () => name), text);

  /** Where the settings of several folders are listed, a title says whose they are. */
  const group = <Hook extends ListedHook>(hooks: readonly Hook[]) =>
    groupHooks(hooks).map((group) => {
      const [, folder] = /^([^~/].*)\/\.claude\/settings[^/]*$/.exec(shorten(group.place ?? "")) ?? [];
      return folder ? { ...group, title: `${folder} › ${group.title}` } : group;
    });
  return { known, project, params: { project, all: project === null }, shorten, group };
}

const views = [
  { text: "Hooks", page: hooksPage },
  { text: "Told the model", page: contextPage },
];

export function ScopeChoices({ scope, page }: { scope: Scope; page: (typeof views)[number]["page"] }) {
  const choices = views.map((view) => ({
    text: view.text,
    href: view.page.href(scope.params),
    current: view.page === page,
  }));
  return (
    <div className="-my-2 flex flex-wrap justify-between gap-2">
      <Choices label="View" choices={choices} />
      {scope.known.length > 0 && (
        <div className="flex min-w-0 gap-2">
          <ProjectPicker
            projects={scope.known.map((path) => ({ path, href: page.href({ project: path }) }))}
            current={scope.project}
            allHref={page.href({ all: true })}
          />
        </div>
      )}
    </div>
  );
}
