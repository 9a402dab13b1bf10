import { describeBody } from "@/domain/text/body";
import { base64Runs } from "./runs";
import { matchAt, type Span } from "./spans";

/* Images, PDFs and other files in base64. They are large, nobody can read them here, and any may show a secret. */

/** How the base64 of each type of file starts. */
const signatures = {
  iVBORw0KGg: "image/png",
  "/9j/": "image/jpeg",
  R0lGOD: "image/gif",
  JVBERi0: "application/pdf",
  UEsDB: "application/zip",
  H4sI: "application/gzip",
};

const typeOf = (base64: string) =>
  Object.entries(signatures).find(([start]) => base64.startsWith(start))?.[1];

const bytesIn = (base64: string) => Math.floor((base64.replace(/\s|\\+[rn]|=/g, "").length * 3) / 4);

const labelOf = (base64: string, type = typeOf(base64) ?? "base64") => describeBody(type, bytesIn(base64));

const MEDIA_TYPE = /^[a-z]{1,20}\/[\w.+-]{1,100}$/;
const BODY_FIELDS = new Set(["base64", "data", "blob", "b64_json"]);

/** What is stored for a field that its name or its neighbours declare to be a body, however short. */
export function labelOfField(holder: Record<string, unknown>, field: string): string | undefined {
  const value = BODY_FIELDS.has(field) && holder[field];
  if (typeof value !== "string") return undefined;
  const type = [holder.media_type, holder.mediaType, holder.mimeType, holder.mime_type, holder.type].find(
    (type): type is string => typeof type === "string" && MEDIA_TYPE.test(type),
  );
  const isDeclared =
    field !== "data" ||
    (type !== undefined && !type.startsWith("text/")) ||
    [holder.type, holder.encoding].some((word) => word === "base64" || word === "image" || word === "audio");
  return isDeclared && /^[\w+/-]{16}[\w+/=\r\n-]*$/.test(value) ? labelOf(value, type) : undefined;
}

/** Longer than any hash or id. A key is shorter than `wrapped`, and is to read as a secret. */
const SHORTEST = { unbroken: 1024, wrapped: 4096 };

const STARTS =
  /data:(?<type>[a-z]{1,20}\/[\w.+-]{1,100})?(?:;[\w=.-]{1,40}){0,3};base64,(?<inUrl>[\w+/%-]{8}[\w+/%-]*=*)|(?<![A-Za-z\d+/])[A-Za-z\d+/]{60}[\w+/-]*=*/g;
const NEXT_LINE = /(?:\r?\n|(?:\\+r)?\\+n)([A-Za-z\d+/]+=*)(?=[\r\n"\\]|$)/y;

/** Where a body ends that is wrapped in lines of this width. */
function endOfWrapped(text: string, from: number, width: number): number {
  let end = from;
  for (let next = matchAt(NEXT_LINE, text, end); next; next = matchAt(NEXT_LINE, text, end)) {
    const { length } = next[1] ?? "";
    if (length > width || (length < width && length % 4 !== 0)) break;
    end += next[0].length;
    if (length < width) break;
  }
  return end;
}

export function findBodies(text: string): Span[] {
  if (!text.includes(";base64,") && base64Runs(text).length === 0) return [];
  const spans: Span[] = [];
  STARTS.lastIndex = 0;
  for (let match = STARTS.exec(text); match; match = STARTS.exec(text)) {
    const { 0: first, index: start, groups: { type, inUrl } = {} } = match;
    const firstEnd = start + first.length;
    const end = inUrl || first.length > 80 ? firstEnd : endOfWrapped(text, firstEnd, first.length);
    const body = inUrl ?? text.slice(start, end);
    const isLong = body.length >= (end === firstEnd ? SHORTEST.unbroken : SHORTEST.wrapped);
    if (inUrl || typeOf(body) || (isLong && /[G-Z]/.test(body) && /[g-z]/.test(body))) {
      spans.push({ start, end, label: labelOf(body, type) });
    }
    STARTS.lastIndex = end;
  }
  return spans;
}
