import type { DatasetSummary, Layout, LayoutChoice } from "batchlens";
import type { JSX } from "preact";
import { count } from "../common/text.ts";
import { editPipeline, pipeline } from "../state/edits.ts";
import { CheckField, Group, PairsField, SelectField, TextField } from "./fields.tsx";

/** The fields that only one layout takes. */
const PARTICULAR = {
  glob: undefined,
  sorted: undefined,
  table: undefined,
  image_column: undefined,
  label_column: undefined,
};

export function DatasetFields({ dataset, layouts }: { dataset: DatasetSummary; layouts: LayoutChoice[] }): JSX.Element {
  const current = pipeline.value;
  const layout = current.layout ?? dataset.layout;
  const title = layouts.find((choice) => choice.layout === dataset.layout)?.title ?? dataset.layout;
  const excluded = current.exclude?.length ?? 0;
  return (
    <Group title="Dataset" gist={excluded > 0 ? `${count(excluded, "file")} left out` : title}>
      <SelectField<Layout>
        label="Layout"
        placeholder="Detect it"
        value={current.layout}
        options={layouts.map((choice) => [choice.layout, choice.title])}
        onChange={(chosen) => editPipeline({ ...PARTICULAR, layout: chosen })}
      />
      <PairsField
        label="Splits"
        placeholder="Detect them"
        value={current.splits}
        onChange={(splits) => editPipeline({ splits })}
      />
      <p class="hint">
        Name each split's folder, as in <code>train=images/a, val=images/b</code>. For no splits, write{" "}
        <code>train=.</code>
      </p>
      {layout === "flat" && (
        <>
          <TextField
            label="Glob"
            placeholder="Every file"
            value={current.glob}
            onChange={(glob) => editPipeline({ glob })}
          />
          <CheckField
            label="The listing is sorted"
            value={current.sorted ?? true}
            onChange={(sorted) => editPipeline({ sorted })}
          />
        </>
      )}
      {layout === "table" && (
        <>
          <TextField
            label="Table"
            placeholder="Detect it"
            value={current.table}
            onChange={(table) => editPipeline({ table })}
          />
          <TextField
            label="Image column"
            placeholder="Detect it"
            value={current.image_column}
            onChange={(image_column) => editPipeline({ image_column })}
          />
          <TextField
            label="Label column"
            placeholder="Detect it"
            value={current.label_column}
            onChange={(label_column) => editPipeline({ label_column })}
          />
        </>
      )}
      {excluded > 0 && (
        <button type="button" class="button" onClick={() => editPipeline({ exclude: undefined })}>
          Put {count(excluded, "file")} back
        </button>
      )}
    </Group>
  );
}
