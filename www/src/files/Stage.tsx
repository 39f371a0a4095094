import type { BoxOutline, FileView } from "batchlens";
import type { JSX } from "preact";
import { FileTile } from "../common/FileTile.tsx";
import { NoPicture, Picture } from "../common/Picture.tsx";
import { percent } from "../common/text.ts";
import { useLatest } from "../common/useLatest.ts";
import { audit } from "../state/audit.ts";

const SIZE = 1024;

/** The picture as it is stored, with its boxes and its mask. */
export function Stage({ path, file }: { path: string; file: FileView }): JSX.Element {
  const { value: pixels, problem } = useLatest(() => audit.value!.thumbnail(path, SIZE), [path]);
  return (
    <figure class="stage">
      <div class="frame">
        {pixels && (
          <div class="annotated" style={{ "--aspect": pixels.width / pixels.height }}>
            <Picture pixels={pixels} />
            {file.boxes.map((box, index) => (
              <Box key={index} box={box} />
            ))}
          </div>
        )}
        {(pixels === null || problem) && <NoPicture path={path} />}
      </div>
      <figcaption>
        {file.summary}
        {pixels ? ", as stored" : pixels === null && ". There is no picture to show."}
      </figcaption>
      {file.mask && (
        <div class="tile-row">
          <FileTile path={file.mask} caption="Its mask" />
        </div>
      )}
    </figure>
  );
}

function Box({ box: { x, y, width, height, label } }: { box: BoxOutline }): JSX.Element {
  return (
    <span class="box" style={{ left: percent(x), top: percent(y), width: percent(width), height: percent(height) }}>
      <span>{label}</span>
    </span>
  );
}
