import { python } from "@codemirror/lang-python";
import { syntaxHighlighting } from "@codemirror/language";
import { Compartment, Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

export interface EditorEvents {
  /** The user has edited the text. */
  onChange(text: string): void;
  onRun(): void;
}

const FAILING_LINE = Decoration.line({ class: "failing-line" });

export class Editor {
  private readonly view: EditorView;
  private readonly failure = new Compartment();
  private showing = false;

  constructor(parent: HTMLElement, { onChange, onRun }: EditorEvents) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.view = new EditorView({
      parent,
      extensions: [
        keymap.of([{ key: "Mod-Enter", run }]),
        minimalSetup,
        lineNumbers(),
        python(),
        syntaxHighlighting(classHighlighter),
        placeholder("# train.py"),
        this.failure.of([]),
        EditorView.contentAttributes.of({ "aria-label": "Script", tabindex: "0" }),
        // A dropped file is opened by the pane, not pasted.
        EditorView.domEventHandlers({ drop: (event) => event.defaultPrevented }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !this.showing) onChange(update.state.doc.toString());
        }),
      ],
    });
  }

  show(text: string, failingLine: number | undefined): void {
    const { view } = this;
    const wanted = Text.of(text.split(/\r\n?|\n/));
    if (!wanted.eq(view.state.doc)) {
      this.showing = true;
      const changes = { from: 0, to: view.state.doc.length, insert: wanted };
      // Ctrl+Z takes back typing only, or it would empty a file that has just been opened.
      view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
      this.showing = false;
    }
    const start = failingLine && failingLine <= wanted.lines ? wanted.line(failingLine).from : undefined;
    const marks = Decoration.set(start === undefined ? [] : [FAILING_LINE.range(start)]);
    view.dispatch({ effects: this.failure.reconfigure(EditorView.decorations.of(marks)) });
    if (start !== undefined) view.scrollDOM.scrollTop = view.lineBlockAt(start).top - view.scrollDOM.clientHeight / 2;
  }

  close(): void {
    this.view.destroy();
  }
}
