import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { carriesFiles } from "./common/files.ts";
import { Header } from "./Header.tsx";
import { Results } from "./results/Results.tsx";
import { Start } from "./start/Start.tsx";
import { scan } from "./state/audit.ts";
import { openAny } from "./state/opening.ts";

/** The whole window takes a drop, unless a part of it has taken it first. True while files hover. */
function useWindowDrop(): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void =>
      addEventListener(type, (event) => carriesFiles(event) && handle(event), { signal: listening.signal });

    on("dragover", (event) => {
      setHovering(!event.defaultPrevented);
      event.preventDefault();
    });
    on("dragleave", (event) => event.relatedTarget ?? setHovering(false));
    on("drop", (event) => {
      setHovering(false);
      if (event.defaultPrevented) return;
      event.preventDefault();
      openAny(event.dataTransfer!);
    });
    return () => listening.abort();
  }, []);
  return hovering;
}

export function App(): JSX.Element {
  const hovering = useWindowDrop();
  return (
    <>
      <Header />
      {scan.value === "none" ? <Start /> : <Results />}
      {hovering && (
        <div class="drop-veil" aria-hidden="true">
          <span>Drop to open</span>
        </div>
      )}
    </>
  );
}
