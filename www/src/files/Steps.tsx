import type { JSX } from "preact";
import { Picture } from "../common/Picture.tsx";
import { useLatest } from "../common/useLatest.ts";
import { audit, report } from "../state/audit.ts";

/** The picture and its shape after the loader and after each transform. */
export function Steps({ path }: { path: string }): JSX.Element {
  const { value: preview, problem } = useLatest(() => audit.value!.preview(path), [path, report.value]);

  return (
    <section>
      <h3>Through the pipeline</h3>
      {!preview && <p class="hint">{problem ?? "Rendering…"}</p>}
      <ol class="steps">
        {preview?.steps.map(({ label, shape, image, note, failed }, index) => (
          <li key={index} data-fails={failed}>
            <span class="frame">
              {image ? <Picture pixels={image} /> : <span class="no-picture">{failed ? "Raises" : "Not drawn"}</span>}
            </span>
            <code>{label}</code>
            {shape && <span class="step-shape">{shape}</span>}
            {note && (failed ? <pre class="raised">{note}</pre> : <span class="hint">{note}</span>)}
          </li>
        ))}
      </ol>
    </section>
  );
}
