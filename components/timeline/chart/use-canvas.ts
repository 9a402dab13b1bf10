import { type RefObject, useLayoutEffect, useSyncExternalStore } from "react";

const tokens = [
  "surface",
  "canvas",
  "hover",
  "line",
  "edge",
  "ink",
  "muted",
  "accent",
  "accent-soft",
  "danger",
  "danger-soft",
  "warning",
  "warning-soft",
  "good",
  "good-soft",
  "loop",
  "loop-soft",
] as const;

export type Palette = Record<(typeof tokens)[number] | "font", string>;

export interface Surface {
  pen: CanvasRenderingContext2D;
  palette: Palette;
  width: number;
  height: number;
}

const darkScheme = () => matchMedia("(prefers-color-scheme: dark)");

function onSchemeChange(notify: () => void) {
  const scheme = darkScheme();
  scheme.addEventListener("change", notify);
  return () => scheme.removeEventListener("change", notify);
}

const palettes = new Map<boolean, Palette>();

/** A canvas understands neither `var()` nor `light-dark()`, so an element resolves the theme's colours for it. */
function readPalette({ style }: HTMLElement, computed: CSSStyleDeclaration): Palette {
  const colours = tokens.map((token) => {
    style.color = `var(--color-${token})`;
    return [token, computed.color];
  });
  return { ...Object.fromEntries(colours), font: `10.5px ${computed.fontFamily}` };
}

/** Paints in CSS pixels and the current theme, and again whenever `paint` is another function. */
export function useCanvas(
  ref: RefObject<HTMLCanvasElement | null>,
  { width, height }: { width: number; height: number },
  paint: (surface: Surface) => void,
): void {
  const dark = useSyncExternalStore(onSchemeChange, () => darkScheme().matches);

  useLayoutEffect(() => {
    const canvas = ref.current;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen || width === 0) return;
    const palette = palettes.get(dark) ?? readPalette(canvas, getComputedStyle(canvas));
    palettes.set(dark, palette);

    const pixels = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = palette.font;
    pen.textBaseline = "middle";
    paint({ pen, palette, width, height });
  }, [ref, width, height, dark, paint]);
}
