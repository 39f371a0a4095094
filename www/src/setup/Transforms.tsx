import type { CatalogueEntry, Pipeline } from "batchlens";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../common/Icon.tsx";
import { editPipeline, pipeline } from "../state/edits.ts";
import { AddSelect } from "./AddSelect.tsx";
import { LiteralField } from "./fields.tsx";
import { formatLiteral } from "./literal.ts";

type Step = NonNullable<Pipeline["transforms"]>[number];

const V2 = "v2.";
const entryFor = (catalogue: CatalogueEntry[], op: string): CatalogueEntry | undefined =>
  catalogue.find((entry) => entry.op === op || V2 + entry.op === op);

/** A step with an example for each argument that it cannot do without. */
function newStep(catalogue: CatalogueEntry[], op: string): Step {
  const required = entryFor(catalogue, op)?.parameters.filter((parameter) => parameter.required) ?? [];
  return { op, ...Object.fromEntries(required.map(({ name, example }) => [name, example])) };
}

export function Transforms({ catalogue }: { catalogue: CatalogueEntry[] }): JSX.Element {
  const { transforms: steps = [] } = pipeline.value;
  const change = (changed: Step[]): void => editPipeline({ transforms: changed });
  const options = (ops: string[]): JSX.Element[] => ops.map((op) => <option key={op}>{op}</option>);

  const list = useRef<HTMLOListElement>(null);
  /** A step is drawn anew in its new place, so the focus has to follow it. */
  const refocus = useRef<(() => HTMLElement | null | undefined) | undefined>(undefined);
  useLayoutEffect(() => {
    refocus.current?.()?.focus();
    refocus.current = undefined;
  });

  function move(from: number, to: number): void {
    refocus.current = () => {
      const [up, down] = list.current!.children[to]!.querySelectorAll("button");
      return (to < from ? [up, down] : [down, up]).find((button) => !button?.disabled);
    };
    change(steps.with(from, steps[to]!).with(to, steps[from]!));
  }

  function remove(index: number): void {
    refocus.current = () =>
      list.current!.children[index]?.querySelector<HTMLElement>("button:last-of-type") ??
      (list.current!.nextElementSibling as HTMLElement);
    change(steps.toSpliced(index, 1));
  }

  return (
    <>
      <ol ref={list} class="transforms">
        {steps.map((step, index) => (
          <li key={`${index} ${step.op}`} aria-label={step.op}>
            <div class="transform-heading">
              <code>{step.op}</code>
              <MoreArguments
                step={step}
                entry={entryFor(catalogue, step.op)}
                onChange={(changed) => change(steps.with(index, changed))}
              />
              <IconButton
                icon="up"
                label={`Move ${step.op} up`}
                disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton
                icon="down"
                label={`Move ${step.op} down`}
                disabled={index === steps.length - 1}
                onClick={() => move(index, index + 1)}
              />
              <IconButton icon="close" label={`Remove ${step.op}`} onClick={() => remove(index)} />
            </div>
            <Arguments
              step={step}
              entry={entryFor(catalogue, step.op)}
              onChange={(changed) => change(steps.with(index, changed))}
            />
          </li>
        ))}
      </ol>
      <AddSelect
        class="add"
        label="Add a transform"
        placeholder="Add a transform…"
        onAdd={(op) => change([...steps, newStep(catalogue, op)])}
      >
        <optgroup label="Transforms">{options(catalogue.map(({ op }) => op))}</optgroup>
        <optgroup label="torchvision v2">
          {options(catalogue.filter(({ has_v2 }) => has_v2).map(({ op }) => V2 + op))}
        </optgroup>
      </AddSelect>
    </>
  );
}

interface StepProps {
  step: Step;
  entry: CatalogueEntry | undefined;
  onChange(step: Step): void;
}

/** A field for each argument that the step names. A blank one takes its default. */
function Arguments({ step, entry, onChange }: StepProps): JSX.Element {
  const required = entry?.parameters.filter((parameter) => parameter.required).map(({ name }) => name) ?? [];
  const names = new Set([...required, ...Object.keys(step).filter((name) => name !== "op")]);
  return (
    <>
      {[...names].map((name) => (
        <LiteralField
          key={name}
          label={name}
          placeholder={formatLiteral(entry?.parameters.find((parameter) => parameter.name === name)?.default)}
          value={step[name]}
          onChange={(value) => onChange({ ...step, [name]: value })}
        />
      ))}
    </>
  );
}

function MoreArguments({ step, entry, onChange }: StepProps): JSX.Element | null {
  const unnamed = entry?.parameters.filter(({ name, required }) => !required && !(name in step)) ?? [];
  if (unnamed.length === 0) return null;

  return (
    <AddSelect
      class="more"
      label={`Add an argument to ${step.op}`}
      placeholder="+ argument"
      onAdd={(name) => onChange({ ...step, [name]: undefined })}
    >
      {unnamed.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </AddSelect>
  );
}
