// The editor of a scene's text, on CodeMirror. `../playground/editor.d.ts` describes it to the page.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";

const EXTENSIONS = [
  lineNumbers(),
  lintGutter(),
  highlightActiveLine(),
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  StreamLanguage.define(toml),
  oneDark,
  EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
  EditorView.theme({ "&": { height: "100%" }, ".cm-lintRange-error": { backgroundColor: "#a8324466" } }),
];

export class Editor {
  #view: EditorView;

  constructor(host: HTMLElement) {
    // In a shadow root its styles need no inline sheet, which the page's policy forbids.
    this.#view = new EditorView({ parent: host.attachShadow({ mode: "open" }) });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(doc: string) {
    this.#view.setState(EditorState.create({ doc, extensions: EXTENSIONS }));
  }

  showFault(line: number, message: string): void {
    const { state } = this.#view;
    const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
    this.#view.dispatch(setDiagnostics(state, [{ from, to, message, severity: "error" }]), {
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  clearFault(): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, []));
  }
}
