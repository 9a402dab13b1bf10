import { type ReactNode, useId } from "react";

export const panelClass = "overflow-hidden rounded-lg border bg-surface";

interface Heading {
  title: string;
  /** One quiet sentence beside the title. */
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export const Page = ({ title, note, actions, children }: Heading) => (
  <div className="mx-auto flex w-full max-w-400 flex-col gap-6 px-3 pt-5 pb-16 sm:px-6">
    <div className="-mb-1 flex min-h-7 items-center gap-3 max-md:flex-wrap">
      <h1 className="font-semibold text-base tracking-tight">{title}</h1>
      <p className="flex-1 text-muted max-md:not-empty:basis-48">{note}</p>
      {actions}
    </div>
    {children}
  </div>
);

export function Section({ title, note, actions, children }: Heading) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex flex-col gap-2">
      <div className="flex min-h-6 items-center gap-x-2.5 gap-y-1 max-md:flex-wrap">
        <h2 id={id} className="max-w-full shrink-0 truncate font-semibold md:max-w-2/3">
          {title}
        </h2>
        <p className="flex-1 text-muted max-md:not-empty:basis-48">{note}</p>
        {actions}
      </div>
      {children}
    </section>
  );
}
