"use client";

import { useEffect } from "react";

const CONTROLS = "a, button, summary, [role=button], [role^=menuitem], [role=option]";

/**
 * Makes a double click act once, on every control. Its second half would undo a toggle, close the dialog that the
 * first has opened, or press whatever has moved under the pointer since.
 */
export function SingleClicks() {
  useEffect(() => {
    let beganOnControl = false;
    function filter(event: MouseEvent) {
      const onControl = event.target instanceof Element && event.target.closest(CONTROLS) !== null;
      if (event.type === "mousedown" && event.detail === 1) beganOnControl = onControl;
      if (event.detail < 2 || !(onControl || beganOnControl)) return;
      event.preventDefault();
      event.stopPropagation();
    }
    const listening = new AbortController();
    for (const type of ["mousedown", "mouseup", "click"] as const)
      addEventListener(type, filter, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return null;
}
