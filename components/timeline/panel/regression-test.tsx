import { useState } from "react";
import { Button } from "@/components/ui/button";
import { BlockHeading } from "./text-block";

/** It is there to be copied, and is long, so it stays folded until asked for. */
export function RegressionTest({ event, code }: { event: string; code: string }) {
  const [shown, setShown] = useState(false);
  const toggle = (
    <Button variant="quiet" small onClick={() => setShown(!shown)}>
      {shown ? "Hide code" : "Show code"}
    </Button>
  );
  return (
    <div>
      <BlockHeading title={`Regression test for ${event}`} text={code} action={toggle} />
      {shown && (
        <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-surface px-3 py-2 text-xs leading-4.5">
          {code}
        </pre>
      )}
    </div>
  );
}
