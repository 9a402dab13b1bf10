import { useState } from "react";
import { Button } from "@/components/ui/button";
import { BlockHeading, TextBlock } from "./text-block";

/** It is there to be copied, and is long, so it stays folded until asked for. */
export function RegressionTest({ event, code }: { event: string; code: string }) {
  const [shown, setShown] = useState(false);
  const Block = shown ? TextBlock : BlockHeading;
  const toggle = (
    <Button variant="quiet" small aria-expanded={shown} onClick={() => setShown(!shown)}>
      {shown ? "Hide code" : "Show code"}
    </Button>
  );
  return <Block title={`Regression test for ${event}`} text={code} action={toggle} />;
}
