import Image from "next/image";
import { LiveUpdates } from "@/components/live/live-updates";
import { Link } from "@/components/navigation/link";
import { Palette } from "@/components/search/palette";
import { Badge } from "@/components/ui/badge";
import type { ImportProgress } from "@/domain/events/progress";
import type { Alarm } from "@/domain/findings/finding";
import { Bell } from "./bell";
import { NavLink } from "./nav-link";

const pages = [
  { name: "Overview", href: "/" },
  { name: "Findings", href: "/findings" },
  { name: "Sessions", href: "/sessions" },
  { name: "Interference", href: "/interference" },
  { name: "Loops", href: "/loops" },
  { name: "Tasks", href: "/tasks" },
  { name: "Hooks", href: "/hooks" },
  { name: "Cleanup", href: "/cleanup" },
];

interface TopBarProps {
  demo: boolean;
  /** The open findings on a page, by its address. */
  openCounts: Record<string, number>;
  alarms: Alarm[];
  progress: ImportProgress | null;
  recordingError: string | null;
}

export const TopBar = ({ demo, openCounts, alarms, progress, recordingError }: TopBarProps) => (
  <header className="group/bar top-0 z-10 shrink-0 bg-surface md:sticky">
    <div className="flex min-h-10 items-center gap-x-2 border-b px-4 max-md:flex-wrap max-md:py-1.5 lg:gap-4">
      <Link href="/" className="flex shrink-0 items-center gap-2 font-semibold tracking-tight max-md:flex-1">
        <Image src="/icon.svg" alt="" width={18} height={18} />
        <span className="max-lg:sr-only">hookscope</span>
        {demo && (
          <Badge tone="accent" title="Played sessions in a throwaway folder. Nothing here is yours.">
            Demo
          </Badge>
        )}
      </Link>
      <nav aria-label="Main" className="flex flex-1 flex-wrap gap-0.5 max-md:order-last max-md:basis-full">
        {pages.map(({ name, href }) => (
          <NavLink key={href} href={href}>
            {name}
            {Boolean(openCounts[href]) && (
              <Badge tone="danger">
                {openCounts[href]}
                <span className="sr-only"> open</span>
              </Badge>
            )}
          </NavLink>
        ))}
      </nav>
      {progress && <Importing {...progress} />}
      <Palette pages={pages} />
      <Bell alarms={alarms} />
      <LiveUpdates />
    </div>
    <p
      role="alert"
      className="hidden border-b bg-warning-soft px-4 py-1.5 text-warning group-has-data-[connection=lost]/bar:block"
    >
      <b className="font-semibold">The console is disconnected,</b> so this page may be out of date. Run{" "}
      <code className="text-xs">hookscope</code> again and it catches up: the hooks go on recording.
    </p>
    {recordingError && (
      <p role="alert" className="wrap-anywhere border-b bg-danger-soft px-4 py-1.5 text-danger">
        <b className="font-semibold">Recording is failing.</b> {recordingError}
      </p>
    )}
  </header>
);

const Importing = ({ files, filesDone, bytes, bytesDone }: ImportProgress) => (
  <div className="flex min-w-0 items-center gap-2 text-muted text-xs tabular-nums">
    <span className="truncate">
      Reading history, {filesDone} of {files}
    </span>
    <div
      role="progressbar"
      aria-label="Reading history"
      aria-valuenow={bytesDone}
      aria-valuemax={bytes}
      className="h-1 w-20 shrink-0 overflow-hidden rounded-full bg-line max-lg:w-8"
    >
      <div className="h-full bg-accent" style={{ width: `${(100 * bytesDone) / Math.max(bytes, 1)}%` }} />
    </div>
  </div>
);
