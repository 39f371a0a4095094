import type { CodeLine } from "batchlens";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "./Icon.tsx";

const COPIED_FOR_MS = 1500;
const DIFF_LINES: Record<string, string> = { "+": "added", "-": "removed" };

function CopyButton({ text }: { text: string }): JSX.Element | null {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), COPIED_FOR_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  // Pages served over plain HTTP have no clipboard.
  if (!navigator.clipboard) return null;
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(true));
  return <IconButton icon={copied ? "check" : "copy"} label={copied ? "Copied" : "Copy"} onClick={copy} />;
}

export function Snippet({ text }: { text: string }): JSX.Element {
  return (
    <div class="snippet">
      <pre>{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}

/** A unified diff, without the two lines that name the file. */
export function Diff({ text }: { text: string }): JSX.Element {
  const lines = text
    .slice(Math.max(0, text.indexOf("@@")))
    .trimEnd()
    .split("\n");
  return (
    <div class="snippet">
      <pre>
        {lines.map((line) => (
          <span class={`diff-line ${DIFF_LINES[line.charAt(0)] ?? ""}`}>{line}</span>
        ))}
      </pre>
      <CopyButton text={text} />
    </div>
  );
}

export function SourceLine({ line }: { line: CodeLine }): JSX.Element {
  return (
    <p class="source-line">
      <span>
        {line.file}, line {line.line}
      </span>
      <code>{line.text.trim()}</code>
    </p>
  );
}
