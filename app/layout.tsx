import type { Metadata } from "next";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { QuestionDialog } from "@/components/actions/question-dialog";
import { Toasts } from "@/components/actions/toasts";
import { QueryProvider } from "@/components/live/query-provider";
import { SingleClicks } from "@/components/shell/single-clicks";
import { TopBar } from "@/components/shell/top-bar";
import { KnownPlaces } from "@/components/ui/path";
import { countFindings, openAlarms } from "@/db/queries/inbox";
import { listNamesakes } from "@/db/queries/namesakes";
import { alarmingKinds, interferenceKinds } from "@/lib/findings/catalog";
import { consoleHost } from "@/lib/runtime/console-host";
import "./globals.css";

export const dynamic = "force-dynamic";

export const metadata: Metadata = { title: { default: "hookscope", template: "%s · hookscope" } };

export default function RootLayout({ children }: { children: ReactNode }) {
  const host = consoleHost();
  return (
    <html lang="en">
      <head>
        {/* Next streams its own link late, and a browser that finds none asks for /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      {/* A page marked `data-fill` takes exactly the window, and scrolls in its own panes. */}
      <body className="flex flex-col bg-canvas text-ink text-sm antialiased has-data-fill:h-dvh">
        <SingleClicks />
        <NuqsAdapter>
          <QueryProvider>
            <KnownPlaces namesakes={listNamesakes(host.db)} home={host.env.HOME}>
              <TopBar
                demo={Boolean(host.env.HOOKSCOPE_DEMO)}
                openCounts={{
                  "/findings": countFindings(host.db, { status: ["open"] }),
                  "/interference": countFindings(host.db, {
                    status: ["open"],
                    interference: interferenceKinds,
                  }),
                }}
                alarms={openAlarms(host.db, alarmingKinds)}
                progress={host.progress()}
                recordingError={host.recordingError()}
              />
              <QuestionDialog>
                <main className="min-h-0 flex-1">{children}</main>
              </QuestionDialog>
              <Toasts />
            </KnownPlaces>
          </QueryProvider>
        </NuqsAdapter>
      </body>
    </html>
  );
}
