/** How long a page keeps still after the pointer has moved over each of these. The first that fits counts. */
const holds = [
  { over: "main button", ms: Number.POSITIVE_INFINITY },
  { over: "main a", ms: 5000 },
  { over: "main", ms: 500 },
];

/**
 * Tells when the page must keep still, because the pointer is aiming at something in it. A click ends that,
 * and so does leaving the window. Returns the way to stop watching.
 */
export function watchPointer(onHold: (held: boolean) => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;

  function holdFor(ms: number) {
    clearTimeout(timer);
    onHold(ms > 0);
    if (ms > 0 && Number.isFinite(ms)) timer = setTimeout(() => onHold(false), ms);
  }
  const aim = ({ target }: Event) =>
    holdFor(holds.find(({ over }) => target instanceof Element && target.closest(over))?.ms ?? 0);
  const letGo = () => holdFor(0);

  const watching = new AbortController();
  const options = { signal: watching.signal, passive: true };
  document.addEventListener("pointermove", aim, options);
  document.documentElement.addEventListener("pointerleave", letGo, options);
  for (const type of ["click", "keydown", "wheel", "pointercancel", "blur"]) {
    window.addEventListener(type, letGo, options);
  }
  return () => {
    watching.abort();
    clearTimeout(timer);
  };
}
