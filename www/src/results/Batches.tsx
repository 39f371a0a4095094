import type { BatchView, EpochStrip } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { FileTile } from "../common/FileTile.tsx";
import { IconButton } from "../common/Icon.tsx";
import { count, number } from "../common/text.ts";
import { useView } from "../state/views.ts";

/** Enough empty places to show that a batch is short. */
const MOST_GAPS = 15;

interface Place {
  loader: number;
  step: number;
}

function firstFailure(strips: EpochStrip[]): Place | undefined {
  const loader = strips.findIndex((strip) => strip.first_failure !== null);
  return loader >= 0 ? { loader, step: strips[loader]!.first_failure! } : undefined;
}

export function Batches(): JSX.Element | null {
  const strips = useView({ kind: "epochs" }).value?.loaders ?? [];
  const [chosen, choose] = useState<Place | undefined>(undefined);
  const failure = firstFailure(strips);
  useEffect(() => choose(undefined), [failure?.loader, failure?.step]);

  const firstWithSteps = strips.findIndex(({ steps }) => steps > 0);
  if (firstWithSteps < 0) return null;
  const stillThere = chosen && chosen.step < (strips[chosen.loader]?.steps ?? 0) ? chosen : undefined;
  const place = stillThere ?? failure ?? { loader: firstWithSteps, step: 0 };
  return (
    <section aria-labelledby="batches-title">
      <h2 id="batches-title" class="section-title">
        Batches
      </h2>
      <div class="card batches">
        {strips.map((strip, loader) => (
          <Strip
            key={loader}
            strip={strip}
            step={loader === place.loader ? place.step : undefined}
            onChoose={(step) => choose({ loader, step })}
          />
        ))}
        <Batch place={place} strip={strips[place.loader]!} onStep={(step) => choose({ ...place, step })} />
      </div>
    </section>
  );
}

interface StripProps {
  strip: EpochStrip;
  step: number | undefined;
  onChoose(step: number): void;
}

/** One tab stop, whose arrow keys move along the epoch as a slider's do. */
function Strip({ strip: { title, summary, steps, stretches }, step, onChoose }: StripProps): JSX.Element {
  const current = stretches.findIndex(({ first, last }) => step !== undefined && first <= step && step <= last);

  function chooseStretch(index: number): void {
    const stretch = stretches[index];
    if (stretch) onChoose(stretch.first_failure ?? stretch.first);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const targets: Record<string, number> = {
      ArrowLeft: current - 1,
      ArrowRight: current + 1,
      Home: 0,
      End: stretches.length - 1,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    chooseStretch(targets[event.key]!);
  }

  return (
    <div class="epoch">
      <p>
        <strong>{title}</strong> <span>{summary}</span>
      </p>
      {steps > 0 && (
        <div
          class="strip"
          role="slider"
          tabIndex={0}
          aria-label={`Step of ${title}`}
          aria-valuemin={0}
          aria-valuemax={steps - 1}
          aria-valuenow={step ?? 0}
          onKeyDown={onKeyDown}
        >
          {stretches.map(({ first, last, first_failure }, index) => (
            <span
              key={first}
              data-fails={first_failure !== null}
              data-current={index === current}
              title={first === last ? `Step ${number(first)}` : `Steps ${number(first)} to ${number(last)}`}
              onClick={() => chooseStretch(index)}
            />
          ))}
        </div>
      )}
    </div>
  );
}

interface BatchProps {
  place: Place;
  strip: EpochStrip;
  onStep(step: number): void;
}

function Batch({ place: { loader, step }, strip, onStep }: BatchProps): JSX.Element {
  const batch = useView({ kind: "batch", loader, step }).value;
  return (
    <div class="batch">
      <div class="row">
        <h3>
          Step {number(step)} of {strip.title}
        </h3>
        {batch && (
          <span class="figures">
            {count(batch.samples, "sample")}
            {batch.entries.length < batch.samples && `, ${number(batch.entries.length)} shown`}
          </span>
        )}
        <div class="pager">
          <IconButton icon="left" label="Previous step" disabled={step === 0} onClick={() => onStep(step - 1)} />
          <IconButton
            icon="right"
            label="Next step"
            disabled={step === strip.steps - 1}
            onClick={() => onStep(step + 1)}
          />
        </div>
      </div>
      {batch && <Entries batch={batch} />}
      {batch?.exception && <pre class="raised">{batch.exception}</pre>}
    </div>
  );
}

function Entries({ batch }: { batch: BatchView }): JSX.Element {
  const gaps = Math.min(MOST_GAPS, Math.max(0, batch.batch_size - batch.samples));
  return (
    <div class="batch-entries">
      {batch.entries.map(({ entry, path, caption, odd }) => (
        <FileTile
          key={entry}
          path={path ?? ""}
          caption={caption}
          mark={odd ? { tone: "crash", label: `Entry ${entry}` } : undefined}
        />
      ))}
      {Array.from({ length: gaps }, (_, index) => (
        <span key={`gap ${index}`} class="batch-gap" />
      ))}
    </div>
  );
}
