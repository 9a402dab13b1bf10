"use client";

import { AlertDialog } from "@base-ui/react/alert-dialog";
import { useState, useTransition } from "react";
import type { Action } from "@/components/actions/outcome";
import { answerTo, perform } from "@/components/actions/perform";
import { SettingsDiff } from "@/components/install/settings-diff";
import { Button, buttonClass } from "@/components/ui/button";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { Path } from "@/components/ui/path";
import { type Flip, type FlipPreview, type Switches, switchNames } from "@/domain/hooks/switches";

const AT_ONCE = "Running sessions feel it at once, in every project that has the tap.";

const parts = [
  {
    part: "notices",
    name: "Terminal notice",
    does: "Tells a session once, in its terminal, that it is captured or that a safety hook is failing. The model is not told.",
    without: "Findings show only here and in hookscope findings.",
    reach: "Running sessions feel it at once, in every project.",
  },
  {
    part: "tap",
    name: "Tap",
    does: "Records the input, output and time of every shell hook, silent ones too.",
    without: "Hooks run directly again, and the loop guard goes off too. What was recorded stays.",
    reach: AT_ONCE,
  },
  {
    part: "guard",
    name: "Loop guard",
    does: "Keeps a loop from holding any session but its owner’s. It needs the tap.",
    without:
      "A loop with no owner in its state file can capture other sessions again. A tap that came with the loop guard goes with it.",
    reach: AT_ONCE,
  },
  {
    part: "exportSessionId",
    name: "Export session id",
    does: "Gives the Bash tool CLAUDE_SESSION_ID. The hooks of a claude started from there inherit it, and may take it for theirs.",
    without: "CLAUDE_SESSION_DIR stays, and hookscope’s own commands still find their session.",
    reach: "It holds in every project, for sessions that start from now on.",
  },
] as const;

const wayNames = { local: "Only in this project", force: "No other machine reads it" };

interface SwitchesProps {
  state: Switches;
  project: string | null;
  preview(flip: Flip): Promise<FlipPreview>;
  apply: Action<Flip>;
}

/** A switch only asks. Nothing is written until the change has been shown. */
export function HookSwitches({ state, project, preview, apply }: SwitchesProps) {
  const [asked, setAsked] = useState<{ flip: Flip; answer: FlipPreview }>();
  const [pending, startTransition] = useTransition();
  const ask = (flip: Flip) =>
    startTransition(async () => {
      const answer = await answerTo(() => preview(flip));
      setAsked({ flip, answer: "done" in answer ? { refusal: answer.message, ways: [] } : answer });
    });

  return (
    <div className={cx(panelClass, "grid max-lg:divide-y lg:grid-cols-4 lg:divide-x")}>
      {parts.map(({ part, name, does }) => (
        <div key={part} className="flex items-start gap-3 px-3 py-2.5">
          <button
            type="button"
            role="switch"
            aria-label={name}
            aria-checked={state[part]}
            aria-busy={pending}
            onClick={() => ask({ part, on: !state[part], project })}
            className="group mt-0.5 h-4 w-7 shrink-0 cursor-pointer rounded-full bg-muted/70 p-0.5 outline-offset-2 transition aria-busy:cursor-progress aria-checked:bg-good"
          >
            <span className="block size-3 rounded-full bg-surface transition group-aria-checked:translate-x-3" />
          </button>
          <p className="text-muted">
            <span className="mr-1 font-medium text-ink">{name}</span> {does}
          </p>
        </div>
      ))}
      <AlertDialog.Root open={asked !== undefined} onOpenChange={() => setAsked(undefined)}>
        {asked && (
          <Question
            {...asked}
            onWay={ask}
            onAgree={() => startTransition(() => perform(() => apply(asked.flip)))}
          />
        )}
      </AlertDialog.Root>
    </div>
  );
}

interface QuestionProps {
  flip: Flip;
  answer: FlipPreview;
  onWay(flip: Flip): void;
  onAgree(): void;
}

function Question({ flip, answer, onWay, onAgree }: QuestionProps) {
  const words = parts.find(({ part }) => part === flip.part);
  const direction = flip.on ? "on" : "off";
  const cautions = "refusal" in answer ? [answer.refusal] : answer.warnings;
  return (
    <AlertDialog.Portal>
      <AlertDialog.Backdrop className="fixed inset-0 z-20 bg-scrim" />
      <AlertDialog.Popup className="fixed top-1/8 left-1/2 z-20 flex max-h-3/4 w-2xl max-w-[calc(100vw-2rem)] -translate-x-1/2 flex-col gap-3 overflow-y-auto rounded-xl border border-edge bg-surface p-5 shadow-2xl">
        <AlertDialog.Title className="font-semibold text-base">
          Switch the {switchNames[flip.part]} {direction}?
        </AlertDialog.Title>
        <AlertDialog.Description className="-mt-1.5 text-muted">
          {flip.on ? words?.does : words?.without}
        </AlertDialog.Description>
        {cautions.map((caution) => (
          <p key={caution} className="wrap-anywhere rounded-lg bg-warning-soft px-3 py-2 text-warning">
            {caution}
          </p>
        ))}
        {"changes" in answer && answer.changes.length === 0 && (
          <p>No settings file changes. {words?.reach}</p>
        )}
        {"changes" in answer &&
          answer.changes.map(({ file, before, after }) => (
            <div key={file} className={cx(panelClass, "shrink-0")}>
              <div className="border-b bg-canvas px-4 py-1.5">
                <Path path={file} />
              </div>
              <SettingsDiff before={before} after={after} />
            </div>
          ))}
        <div className="mt-2 flex justify-end gap-2">
          <AlertDialog.Close className={buttonClass({})}>Go back</AlertDialog.Close>
          {"refusal" in answer ? (
            answer.ways.toReversed().map((way) => (
              <Button
                key={way}
                variant={way === "local" ? "primary" : "secondary"}
                onClick={() => onWay({ ...flip, way })}
              >
                {wayNames[way]}
              </Button>
            ))
          ) : (
            <AlertDialog.Close className={buttonClass({ variant: "primary" })} onClick={onAgree}>
              Switch {direction}
            </AlertDialog.Close>
          )}
        </div>
      </AlertDialog.Popup>
    </AlertDialog.Portal>
  );
}
