import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  /** What is asked for. */
  pick: "folder" | "files" | "file";
  accept?: string;
  class?: string;
  onPick(files: File[]): void;
  children: ComponentChildren;
}

export function FilePicker({ pick, accept, class: style = "button", onPick, children }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);

  function onChange(): void {
    const files = [...input.current!.files!];
    // Cleared, so that the same folder can be picked again.
    input.current!.value = "";
    onPick(files);
  }

  return (
    <>
      <button type="button" class={style} onClick={() => input.current!.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={pick === "files"}
        onChange={onChange}
        {...{ webkitdirectory: pick === "folder" }}
      />
    </>
  );
}
