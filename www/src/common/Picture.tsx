import type { Picture as Pixels } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { requestThumbnail, type Thumbnail as Decoded } from "../state/thumbnails.ts";
import { Icon } from "./Icon.tsx";
import { baseName } from "./text.ts";

const LONGEST_SUFFIX = 8;

/** Draws pixels that the core has rendered. The text beside it says what they are. */
export function Picture({ pixels }: { pixels: Pixels }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () => canvas.current!.getContext("2d")!.putImageData(new ImageData(pixels.data, pixels.width), 0, 0),
    [pixels],
  );
  const { width, height } = pixels;
  return (
    <canvas
      ref={canvas}
      class="picture"
      width={width}
      height={height}
      style={{ "--aspect": width / height }}
      aria-hidden="true"
    />
  );
}

export function NoPicture({ path }: { path: string }): JSX.Element {
  const suffix = /\.[^.]+$/.exec(baseName(path))?.[0] ?? "";
  return (
    <span class="no-picture" aria-hidden="true">
      <Icon name="file" />
      {suffix.length <= LONGEST_SUFFIX + 1 && suffix}
    </span>
  );
}

export function Thumbnail({ path }: { path: string }): JSX.Element {
  const [decoded, setDecoded] = useState<{ path: string; pixels: Decoded } | undefined>(undefined);
  useEffect(() => requestThumbnail(path, (pixels) => setDecoded({ path, pixels })), [path]);
  return (
    <span class="frame">
      {decoded?.path === path && (decoded.pixels ? <Picture pixels={decoded.pixels} /> : <NoPicture path={path} />)}
    </span>
  );
}
