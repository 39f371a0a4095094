import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useLatest } from "../common/useLatest.ts";
import { simulating } from "../state/audit.ts";
import { askForPython } from "../state/offline.ts";

/** Shows nothing where there is no service worker to keep it. */
export function OfflinePython(): JSX.Element | null {
  const [attempts, setAttempts] = useState(0);
  const { value: kept, stale } = useLatest(
    () => askForPython(attempts > 0 ? "keep-python" : "has-python"),
    [attempts, simulating.value],
  );
  if (kept === undefined) return null;
  if (kept) return <p class="hint">Python is kept for offline use.</p>;
  if (attempts > 0 && stale) return <p class="hint">Fetching Python…</p>;
  return (
    <p class="hint">
      {attempts > 0 ? "Python could not be fetched or kept." : "Python is fetched when a script is first run."}{" "}
      <button type="button" class="link" onClick={() => setAttempts(attempts + 1)}>
        Keep Python for offline use
      </button>
    </p>
  );
}
