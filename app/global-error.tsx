"use client";

import { useEffect } from "react";
import { stayConnected } from "@/components/live/connection";
import ErrorPage from "./error";
import "./globals.css";

/** Stands in for the layout, which reads the database too, and so keeps the stream open in its place. */
export default function GlobalError() {
  useEffect(stayConnected, []);
  return (
    <html lang="en">
      <head>
        <title>hookscope</title>
        <link rel="icon" href="/icon.svg" />
      </head>
      <body className="bg-canvas text-ink text-sm antialiased">
        <main>
          <ErrorPage />
        </main>
      </body>
    </html>
  );
}
