"use client";

import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Button } from "./button";

/** `what` tells a screen reader what is copied. */
export function CopyButton({ text, what, title }: { text: string; what: string; title?: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <Button
      variant="quiet"
      small
      title={title}
      aria-label={`${copied ? "Copied" : "Copy"} ${what}`}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      {copied ? <Check className="text-good" /> : <Copy />}
    </Button>
  );
}
