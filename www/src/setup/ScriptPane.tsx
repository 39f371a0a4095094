import { listFiles } from "batchlens";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FilePicker } from "../common/FilePicker.tsx";
import { carriesFiles } from "../common/files.ts";
import { Icon } from "../common/Icon.tsx";
import { count, messageOf } from "../common/text.ts";
import { useLatest } from "../common/useLatest.ts";
import { cancelSimulation, report, simulating, simulation } from "../state/audit.ts";
import {
  editEntry,
  entryCandidates,
  machine,
  openProject,
  project,
  projectProblem,
  runProject,
  scriptArguments,
} from "../state/project.ts";
import { CodeEditor } from "./CodeEditor.tsx";
import { Group, LiteralField, PairsField, SelectField } from "./fields.tsx";

function open(source: File[] | DataTransfer): void {
  listFiles(source).then(openProject, (error: unknown) => (projectProblem.value = messageOf(error)));
}

export function ScriptPane(): JSX.Element {
  const [hovering, setHovering] = useState(false);

  /** Taken before the editor sees it, which would paste the file's text. */
  function take(event: DragEvent): void {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type === "drop") open(event.dataTransfer!);
  }

  return (
    <div
      class="pane-body script"
      data-hovering={hovering}
      onDragOverCapture={take}
      onDragLeaveCapture={take}
      onDropCapture={take}
    >
      <p class="hint">
        Paste your training script, or drop a script, a notebook or a project folder here. It is dry-run in this tab,
        with no PyTorch.
      </p>
      <div class="row">
        <FilePicker pick="files" onPick={open}>
          <Icon name="file" />
          Script or notebook
        </FilePicker>
        <FilePicker pick="folder" onPick={open}>
          <Icon name="folder" />
          Project folder
        </FilePicker>
      </div>
      {projectProblem.value && (
        <p class="problem" role="alert">
          {projectProblem.value}
        </p>
      )}
      <EntryChoice />
      <Entry />
      <RunControls />
      <MachineFields />
    </div>
  );
}

function EntryChoice(): JSX.Element | null {
  const files = project.value?.files;
  const candidates = files ? entryCandidates(files) : [];
  if (!files || candidates.length < 2) return null;
  return (
    <SelectField
      label="Entry file"
      value={project.value?.entry}
      options={candidates.map((path) => [path, path])}
      onChange={(entry) => entry && (project.value = { files, entry })}
    />
  );
}

function Entry(): JSX.Element | null {
  const { files, entry = "" } = project.value ?? {};
  const contents = files?.[entry] ?? "";
  const { value: loaded } = useLatest(async () => (typeof contents === "string" ? "" : contents.text()), [contents]);
  if (entry.toLowerCase().endsWith(".ipynb")) {
    return (
      <p class="notebook">
        <Icon name="file" /> {entry} <span class="hint">Its code cells are run in order.</span>
      </p>
    );
  }
  const line = report.value?.failure?.line;
  const isAsRun = simulation.value.code?.files[entry] === contents && !simulating.value;
  return (
    <CodeEditor
      text={typeof contents === "string" ? contents : (loaded ?? "")}
      failingLine={isAsRun && line?.file === entry ? line.line : undefined}
      onChange={editEntry}
      onRun={runProject}
    />
  );
}

function MachineFields(): JSX.Element {
  const { paths, gpus } = machine.value;
  return (
    <Group title="Paths and GPUs" gist="">
      <PairsField
        label="Paths"
        placeholder="Match them to the dataset"
        value={paths}
        onChange={(typed) => (machine.value = { gpus, paths: typed })}
      />
      <p class="hint">
        Say where a path of the script lies in the dataset, as in <code>/content/data/train=train</code>.
      </p>
      <LiteralField
        label="GPUs"
        placeholder="1"
        value={gpus}
        onChange={(typed) => (machine.value = { paths, gpus: typed })}
      />
    </Group>
  );
}

function RunControls(): JSX.Element {
  const running = simulating.value && simulation.value.code !== undefined;
  const files = Object.keys(project.value?.files ?? {}).length;
  return (
    <>
      <label class="field">
        <span>Arguments</span>
        <input
          type="text"
          placeholder="--batch-size 32"
          spellcheck={false}
          value={scriptArguments.value}
          onInput={(event) => (scriptArguments.value = event.currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && runProject()}
        />
      </label>
      <div class="row">
        <button type="button" class="button primary" disabled={files === 0} onClick={runProject}>
          <Icon name="play" />
          Dry-run
        </button>
        {running && (
          <button type="button" class="button" onClick={cancelSimulation}>
            Cancel
          </button>
        )}
        <span class="hint" role="status">
          {running ? "Running…" : files > 1 && `${count(files, "file")} in the project`}
        </span>
      </div>
      {running && <progress aria-label="Running the script" />}
    </>
  );
}
