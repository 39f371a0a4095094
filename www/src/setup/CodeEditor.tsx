import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../common/text.ts";
import type { Editor, EditorEvents } from "./codemirror.ts";

interface Props extends EditorEvents {
  text: string;
  failingLine: number | undefined;
}

/** One file's editor, with that file's undo history. CodeMirror is fetched when this is first shown. */
export function CodeEditor({ text, failingLine, onChange, onRun }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor | undefined>(undefined);
  const [problem, setProblem] = useState<string | undefined>(undefined);

  useEffect(() => {
    import("./codemirror.ts").then(
      ({ Editor }) => parent.current && setEditor(new Editor(parent.current, { onChange, onRun })),
      (error: unknown) => setProblem(messageOf(error)),
    );
  }, []);
  useEffect(() => () => editor?.close(), [editor]);
  // A later effect would write back a text that further keys have already changed.
  useLayoutEffect(() => editor?.show(text, failingLine), [editor, text, failingLine]);

  if (problem) return <p class="problem">The editor could not be fetched: {problem}</p>;
  return <div ref={parent} class="editor" />;
}
