import { isOver, type Session } from "@/domain/sessions/session";
import { formatDuration } from "@/domain/text/format";

const [PITCH, HEIGHT] = [4, 16];
const LEAST_PEAK = 8;

export function Sparkline({ session, counts }: { session: Session; counts: number[] }) {
  const { startedAt, lastEventAt, status } = session;
  // By the square root, so that one event still shows beside a burst.
  const peak = Math.max(LEAST_PEAK, ...counts);
  const heightOf = (count: number) => Math.max(1, Math.round(HEIGHT * Math.sqrt(count / peak)));
  const bars = (busy: boolean) =>
    counts
      .map((count, slice) =>
        count > 0 === busy ? `M${slice * PITCH + 1.5} ${HEIGHT}v-${heightOf(count)}` : "",
      )
      .join("");
  return (
    <svg role="img" width={counts.length * PITCH} height={HEIGHT} strokeWidth={3}>
      <title>{`Activity over ${formatDuration(+lastEventAt - +startedAt)}`}</title>
      <path d={bars(false)} className="stroke-line" />
      <path d={bars(true)} className={isOver(status) ? "stroke-muted/50" : "stroke-good/70"} />
    </svg>
  );
}
