import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../common/Icon.tsx";
import { formatLiteral, isWholeLiteral, parseLiteral } from "./literal.ts";

const PAUSE_MS = 300;

interface Draft {
  /** What is being typed, until the field is left. */
  text: string | undefined;
  onInput(event: { currentTarget: { value: string } }): void;
  onBlur(): void;
}

/** Commits text that `isWhole` at once. Other text may be half typed, and waits for a pause or for the field to be left. */
export function useDraft(commit: (text: string) => void, isWhole?: (text: string) => boolean): Draft {
  const [text, setText] = useState<string | undefined>(undefined);
  const pending = useRef<string | undefined>(undefined);
  const latestCommit = useRef(commit);
  latestCommit.current = commit;

  function flush(): void {
    if (pending.current !== undefined) latestCommit.current(pending.current);
    pending.current = undefined;
  }

  useEffect(() => {
    const timer = setTimeout(flush, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  return {
    text,
    onInput({ currentTarget: { value } }) {
      setText((pending.current = value));
      if (isWhole?.(value)) flush();
    },
    onBlur() {
      flush();
      setText(undefined);
    },
  };
}

interface FieldProps<T> {
  label: string;
  value: T | undefined;
  /** What holds when the field is blank. */
  placeholder?: string;
  onChange(value: T | undefined): void;
}

interface TextProps extends FieldProps<string> {
  isWhole?(text: string): boolean;
}

export function TextField({ label, value, placeholder, onChange, isWhole }: TextProps): JSX.Element {
  const { text, ...handlers } = useDraft((typed) => onChange(typed.trim() || undefined), isWhole);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        name={label}
        value={text ?? value ?? ""}
        placeholder={placeholder}
        spellcheck={false}
        autocomplete="off"
        {...handlers}
      />
    </label>
  );
}

/** Takes any Python literal. A value of the wrong type goes on to the core, whose error names the field. */
export function LiteralField<T>({ value, onChange, ...rest }: FieldProps<T>): JSX.Element {
  return (
    <TextField
      {...rest}
      value={formatLiteral(value)}
      isWhole={isWholeLiteral}
      onChange={(text = "") => onChange(parseLiteral(text) as T)}
    />
  );
}

/** Takes "a=b, c=d". A name alone stands for itself. */
export function PairsField({ value, onChange, ...rest }: FieldProps<Record<string, string>>): JSX.Element {
  function parsePair(pair: string): [string, string] {
    const [name = "", ...parts] = pair.split("=").map((part) => part.trim());
    return [name, parts.length > 0 ? parts.join("=") : name];
  }
  const parse = (text: string): Record<string, string> =>
    Object.fromEntries(
      text
        .split(",")
        .filter((pair) => pair.trim())
        .map(parsePair),
    );
  const text = Object.entries(value ?? {})
    .map((pair) => pair.join("="))
    .join(", ");
  return <TextField {...rest} value={text} onChange={(typed) => onChange(typed ? parse(typed) : undefined)} />;
}

interface SelectProps<T> extends FieldProps<T> {
  options: (readonly [value: T, label: string])[];
}

export function SelectField<T extends string>(props: SelectProps<T>): JSX.Element {
  const { label, value, placeholder, options, onChange } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value ?? ""} onChange={(event) => onChange((event.currentTarget.value as T) || undefined)}>
        {placeholder && <option value="">{placeholder}</option>}
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CheckProps {
  label: string;
  value: boolean | undefined;
  onChange(value: boolean): void;
}

export function CheckField({ label, value = false, onChange }: CheckProps): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface GroupProps {
  title: string;
  /** Shown beside the title of a group that starts closed. */
  gist?: string;
  children: ComponentChildren;
}

export function Group({ title, gist, children }: GroupProps): JSX.Element {
  const [open, setOpen] = useState(gist === undefined);
  return (
    <details class="group" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{title}</strong> <span>{gist}</span>
        <Icon name="down" />
      </summary>
      <div class="group-fields">{children}</div>
    </details>
  );
}
