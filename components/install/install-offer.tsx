import { Plug } from "lucide-react";
import { ActionButton } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";
import { panelClass, Section } from "@/components/ui/page";
import { Path } from "@/components/ui/path";
import { plural } from "@/domain/text/format";
import { SettingsDiff } from "./settings-diff";

const title = "The hooks are not installed";

interface InstallOfferProps {
  plan: { file: string; before: string; after: string; changed: boolean; events: string[] };
  install: Action;
}

export const InstallOffer = ({ plan, install }: InstallOfferProps) => (
  <Section title={title}>
    <div className={panelClass}>
      <div className="flex items-center justify-between gap-8 p-4">
        <p className="max-w-3xl">
          Until they are, hookscope sees only what transcripts tell. Installing registers a recorder on{" "}
          {plural(plan.events.length, "hook event")} and leaves the rest of your settings as they are.{" "}
          <span className="text-muted">
            A backup is kept, and <code className="text-xs">hookscope uninstall</code> takes it out again.
          </span>
        </p>
        <ActionButton action={install} variant="primary">
          <Plug />
          Install hooks
        </ActionButton>
      </div>
      {plan.changed && (
        <>
          <div className="border-y bg-canvas px-4 py-1.5">
            <Path path={plan.file} />
          </div>
          <SettingsDiff before={plan.before} after={plan.after} />
        </>
      )}
    </div>
  </Section>
);

export const InstallRefused = ({ reason }: { reason: string }) => (
  <Section title={title}>
    <p className="wrap-anywhere rounded-lg bg-warning-soft px-4 py-3 text-warning">{reason}</p>
  </Section>
);
