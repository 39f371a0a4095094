import type { Choices, Collate, Container, DataLoaderOptions, Loader, ModelOptions, SampleOptions } from "batchlens";
import type { JSX } from "preact";
import { editPipeline, pipeline } from "../state/edits.ts";
import { CheckField, Group, LiteralField, SelectField, TextField } from "./fields.tsx";
import { Transforms } from "./Transforms.tsx";

export function PipelineFields({ choices, hasColumns }: { choices: Choices; hasColumns: boolean }): JSX.Element {
  const { loader, load_truncated_images } = pipeline.value;
  return (
    <>
      <Group title="Loader">
        <SelectField<Loader>
          label="Opened by"
          placeholder="The layout's own loader"
          value={loader}
          options={choices.loaders.map((choice) => [choice.loader, choice.code])}
          onChange={(chosen) => editPipeline({ loader: chosen })}
        />
        <CheckField
          label="LOAD_TRUNCATED_IMAGES"
          value={load_truncated_images}
          onChange={(on) => editPipeline({ load_truncated_images: on })}
        />
      </Group>
      <Group title="Transforms">
        <Transforms catalogue={choices.transforms} />
      </Group>
      <SampleFields hasColumns={hasColumns} />
      <DataLoaderFields />
      <ModelFields />
    </>
  );
}

function SampleFields({ hasColumns }: { hasColumns: boolean }): JSX.Element {
  const { sample = {} } = pipeline.value;
  const change = (changes: SampleOptions): void => editPipeline({ sample: { ...sample, ...changes } });
  return (
    <Group title="Sample" gist={sample.container ?? "tuple"}>
      <SelectField<Container>
        label="Returned as"
        value={sample.container ?? "tuple"}
        options={[
          ["tuple", "tuple"],
          ["dict", "dict"],
          ["tensordict", "TensorDict"],
        ]}
        onChange={(container) => change({ container })}
      />
      {hasColumns && (
        <>
          <TextField
            label="Columns"
            placeholder={(sample.container ?? "tuple") === "tuple" ? "None" : "All of them"}
            value={sample.fields?.join(", ")}
            onChange={(text) => change({ fields: text?.split(",").map((column) => column.trim()) })}
          />
          <CheckField
            label="Fill blank cells, as fillna does"
            value={sample.fill_blank !== undefined}
            onChange={(on) => change({ fill_blank: on ? "" : undefined })}
          />
        </>
      )}
    </Group>
  );
}

function DataLoaderFields(): JSX.Element {
  const { dataloader = {} } = pipeline.value;
  const change = (changes: DataLoaderOptions): void => editPipeline({ dataloader: { ...dataloader, ...changes } });
  const numberField = (name: "batch_size" | "num_workers" | "seed" | "world_size", blank: string): JSX.Element => (
    <LiteralField
      label={name}
      placeholder={blank}
      value={dataloader[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
  return (
    <Group title="DataLoader">
      <div class="field-pairs">
        {numberField("batch_size", "1")}
        {numberField("num_workers", "0")}
        {numberField("seed", "None")}
        {numberField("world_size", "1")}
        <CheckField label="shuffle" value={dataloader.shuffle} onChange={(shuffle) => change({ shuffle })} />
        <CheckField label="drop_last" value={dataloader.drop_last} onChange={(drop_last) => change({ drop_last })} />
      </div>
      <SelectField<Collate>
        label="collate_fn"
        placeholder="The usual one"
        value={dataloader.collate_fn}
        options={[
          ["default_collate", "default_collate"],
          ["torch.stack", "torch.stack"],
          ["list", "Keep samples in a list"],
        ]}
        onChange={(collate_fn) => change({ collate_fn })}
      />
    </Group>
  );
}

function ModelFields(): JSX.Element {
  const { model = {} } = pipeline.value;
  const change = (changes: ModelOptions): void => editPipeline({ model: { ...model, ...changes } });
  const traits = [model.squeezes_targets && "squeezes targets", model.batch_norm && "batch norm"].filter(Boolean);
  return (
    <Group title="Model" gist={traits.join(", ") || "takes any batch"}>
      <CheckField
        label="It squeezes its targets"
        value={model.squeezes_targets}
        onChange={(squeezes_targets) => change({ squeezes_targets })}
      />
      <CheckField
        label="It uses batch norm after pooling"
        value={model.batch_norm}
        onChange={(batch_norm) => change({ batch_norm })}
      />
    </Group>
  );
}
