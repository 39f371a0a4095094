import type { CleanCopy as Plan, CleanOptions } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { download } from "../common/files.ts";
import { messageOf } from "../common/text.ts";
import { audit } from "../state/audit.ts";
import { openCopy } from "../state/opening.ts";

const CHOICES: Record<string, CleanOptions> = {
  "Also leave out near-duplicates": { checks: ["default", "near-duplicates"] },
  "Convert every picture to RGB": { rgb: true },
  "Turn every picture upright": { upright: true },
  "Make new splits, 80/10/10": { split: [80, 10, 10] },
};

const nameOfCopy = (): string => `${audit.value!.name.split("/").at(-1)!.replace(/\..*/, "") || "dataset"}-clean`;

async function filesOf({ files }: Plan): Promise<File[]> {
  const made = [];
  for (const file of files)
    made.push(new File([(await file.original()) ?? (await file.bytes())], `${nameOfCopy()}/${file.path}`));
  return made;
}

async function saveZip(plan: Plan): Promise<void> {
  const { downloadZip } = await import("client-zip");
  download(`${nameOfCopy()}.zip`, await downloadZip(await filesOf(plan)).blob());
}

const saveRecord = async ({ record }: Plan): Promise<void> =>
  download(`${nameOfCopy()}.clean.json`, new Blob([JSON.stringify(record, undefined, 2)]));

const auditCopy = async (plan: Plan): Promise<void> => openCopy(await filesOf(plan), plan.simulation.layout);

export function CleanCopy({ onClose }: { onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [chosen, setChosen] = useState<string[]>([]);
  const [shown, setShown] = useState<{ plan?: Plan; text?: string; problem?: string }>({});
  const [busy, setBusy] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    let isLatest = true;
    setShown({});
    const planning = audit.value!.clean(Object.assign({}, ...chosen.map((choice) => CHOICES[choice])));
    planning
      .then(async (plan) => ({ plan, text: await plan.text(50) }))
      .catch((error: unknown) => ({ problem: messageOf(error) }))
      .then((result) => isLatest && setShown(result));
    return () => {
      isLatest = false;
      planning.then((plan) => plan.close()).catch(() => {});
    };
  }, [chosen]);

  const action = (label: string, act: (plan: Plan) => Promise<void>, kind = "button"): JSX.Element => (
    <button
      type="button"
      class={kind}
      disabled={!shown.plan || busy}
      onClick={() => {
        setBusy(true);
        act(shown.plan!)
          .catch((error: unknown) => setShown({ ...shown, problem: messageOf(error) }))
          .finally(() => setBusy(false));
      }}
    >
      {label}
    </button>
  );
  const toggle = (choice: string): void =>
    setChosen(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);

  return (
    <dialog ref={dialog} class="clean-copy" aria-labelledby="clean-copy-title" onClose={onClose}>
      <h2 id="clean-copy-title">A clean copy</h2>
      <p class="hint">
        In the same layout, with tables and annotations rewritten to match. Your own files stay as they are.
      </p>
      {Object.keys(CHOICES).map((choice) => (
        <label key={choice}>
          <input type="checkbox" checked={chosen.includes(choice)} disabled={busy} onChange={() => toggle(choice)} />{" "}
          {choice}
        </label>
      ))}
      {shown.problem && (
        <p class="problem" role="alert">
          {shown.problem}
        </p>
      )}
      {(shown.text ?? !shown.problem) && (
        <pre tabIndex={0} aria-live="polite">
          {shown.text ?? "Planning…"}
        </pre>
      )}
      <div class="actions">
        {action("Save as a zip", saveZip, "button primary")}
        {action("Save the record", saveRecord)}
        {action("Audit the copy", auditCopy)}
        <button type="button" class="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
    </dialog>
  );
}
