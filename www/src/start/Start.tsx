import { presets } from "batchlens";
import type { JSX } from "preact";
import { FilePicker } from "../common/FilePicker.tsx";
import { Icon } from "../common/Icon.tsx";
import { useLatest } from "../common/useLatest.ts";
import { openingProblem } from "../state/audit.ts";
import { inputs } from "../state/inputs.ts";
import { openAny, openOwn, openSample } from "../state/opening.ts";
import { Sketch } from "./Sketch.tsx";

export function Start(): JSX.Element {
  return (
    <main class="start">
      <section class="hero">
        <div>
          <h1>Will this folder get through your DataLoader?</h1>
          <p class="lead">
            batchlens reads your images and simulates your PyTorch pipeline on them. Before any GPU time is spent, you
            learn which exception, at which batch, because of which files, and what fixes it.
          </p>
          <p class="privacy">
            <Icon name="lock" />
            Your files stay on this machine. Nothing is uploaded or changed.
          </p>
        </div>
        <DropZone />
      </section>
      <Samples />
    </main>
  );
}

function DropZone(): JSX.Element {
  const { uses, script, pipeline } = inputs.value;
  const waiting = uses === "script" ? script.entry : typeof pipeline === "string" && "your pipeline";
  return (
    <div class="drop-zone">
      <Sketch id="folder" />
      <h2>{waiting ? `Now drop the dataset for ${waiting}` : "Drop a dataset here"}</h2>
      <p>A folder of images, a .zip or .tar, or a saved facts file</p>
      <div class="row">
        <FilePicker pick="folder" class="button primary large" onPick={openOwn}>
          <Icon name="folder" />
          Choose a folder
        </FilePicker>
        <FilePicker pick="files" class="button large" onPick={openAny}>
          Choose files
        </FilePicker>
      </div>
      {openingProblem.value && (
        <p class="problem" role="alert">
          {openingProblem.value}
        </p>
      )}
    </div>
  );
}

function Samples(): JSX.Element {
  const { value: samples = [], problem } = useLatest(presets, []);
  return (
    <section class="samples" aria-labelledby="samples-title">
      <h2 id="samples-title">Or watch a sample fail, and fix it</h2>
      {problem && (
        <p class="problem" role="alert">
          batchlens could not start in this browser: {problem}
        </p>
      )}
      <ul>
        {samples.map((sample) => (
          <li key={sample.id}>
            <button type="button" class="sample" data-sample={sample.id} onClick={() => void openSample(sample)}>
              <Sketch id={sample.id} />
              <strong>{sample.title}</strong>
              <span>{sample.description}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
