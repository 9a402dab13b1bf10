"use client";

import ErrorPage from "./error";
import "./globals.css";

/** Stands in for the layout, which reads the database too. */
export default function GlobalError() {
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
