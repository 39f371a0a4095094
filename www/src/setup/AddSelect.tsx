import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  class: string;
  label: string;
  placeholder: string;
  onAdd(choice: string): void;
  children: ComponentChildren;
}

/** A list that acts on a choice. A closed list changes at each arrow key or letter, so those wait for Enter. */
export function AddSelect({ class: style, label, placeholder, onAdd, children }: Props): JSX.Element {
  const byKey = useRef(false);

  function add(select: HTMLSelectElement): void {
    const choice = select.value;
    select.value = "";
    if (choice) onAdd(choice);
  }

  function onKey(event: KeyboardEvent & { currentTarget: HTMLSelectElement }): void {
    if (event.key !== "Enter") {
      byKey.current = true;
      setTimeout(() => (byKey.current = false));
    } else if (event.currentTarget.value) {
      event.preventDefault();
      add(event.currentTarget);
    }
  }

  return (
    <select
      class={style}
      aria-label={label}
      onKeyDown={onKey}
      onKeyPress={onKey}
      onChange={({ currentTarget }) => byKey.current || add(currentTarget)}
      onBlur={({ currentTarget }) => (currentTarget.value = "")}
    >
      <option value="">{placeholder}</option>
      {children}
    </select>
  );
}
