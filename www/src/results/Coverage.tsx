/** What the verdict rests on: what was read, skipped, assumed, not modelled and not seen. */

import type { FileCounts, Report } from "batchlens";
import type { ComponentChildren, JSX } from "preact";
import { SourceLine } from "../common/Code.tsx";
import { count, number } from "../common/text.ts";
import { audit } from "../state/audit.ts";
import { showPaths } from "../state/browsing.ts";

function fileCounts(files: FileCounts): string {
  const parts = [
    [files.images, files.images === 1 ? "image" : "images"],
    [files.damaged, "damaged"],
    [files.not_images, files.not_images === 1 ? "not an image" : "not images"],
    [files.unreadable, "could not be read"],
    [files.not_checked, "not checked"],
    [files.pending, "not read yet"],
  ] as const;
  const present = parts.filter(([value]) => value > 0).map(([value, name]) => `${number(value)} ${name}`);
  return `${count(files.total, "file")}: ${present.join(", ")}`;
}

function samplesOf({ name, samples, classes }: Report["dataset"]["splits"][number]): string {
  return `${name}: ${count(samples, "sample")}${classes.length > 0 ? ` in ${count(classes.length, "class", "classes")}` : ""}`;
}

export function Coverage({ report }: { report: Report }): JSX.Element {
  const { files, dataset, assumptions, unmodelled } = report;
  const unseen = audit.value?.unseen ?? [];
  return (
    <section aria-labelledby="coverage-title">
      <h2 id="coverage-title" class="section-title">
        What this rests on
      </h2>
      <dl class="card coverage">
        <Topic name="Read">{[fileCounts(files)]}</Topic>
        <Topic name="Samples">{[dataset.reading, ...dataset.splits.map(samplesOf)]}</Topic>
        <Topic name="Skipped">
          {dataset.skipped.map(({ why, files: paths }) => (
            <>
              <FilesLink title="Skipped files" paths={paths} />: {why}
            </>
          ))}
        </Topic>
        <Topic name="Not modelled">
          {unmodelled.map(({ what, line, matters, files: paths }) => (
            <>
              {what} {matters && <em>This could change the verdict.</em>}{" "}
              {paths.length > 0 && <FilesLink title={what} paths={paths} />}
              {line && <SourceLine line={line} />}
            </>
          ))}
        </Topic>
        <Topic name="Assumed">{assumptions.filter((assumption) => !unseen.includes(assumption))}</Topic>
        <Topic name="Not seen">{[...unseen]}</Topic>
      </dl>
    </section>
  );
}

function Topic({ name, children }: { name: string; children: ComponentChildren[] }): JSX.Element | null {
  if (children.length === 0) return null;
  return (
    <div>
      <dt>{name}</dt>
      {children.map((entry, index) => (
        <dd key={index}>{entry}</dd>
      ))}
    </div>
  );
}

function FilesLink({ title, paths }: { title: string; paths: string[] }): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => showPaths(title, paths)}>
      {count(paths.length, "file")}
    </button>
  );
}
