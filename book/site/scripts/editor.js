// A Python editor. Its colours come from code.css.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const CURSOR_KEYS = /^(Arrow|Home$|End$)/;

// Tab indents only for a reader who has typed, clicked or moved the cursor
// since entering the editor or pressing Esc. For the others it moves on.
function tabIndentsWhileEditing() {
  let editing = false;
  const ifEditing = (command) => (view) => editing && command(view);
  return [
    keymap.of([{ key: "Tab", run: ifEditing(indentMore), shift: ifEditing(indentLess) }]),
    EditorView.updateListener.of(({ docChanged, view }) => (editing ||= docChanged && view.hasFocus)),
    EditorView.domEventObservers({
      mousedown: () => (editing = true),
      keydown: ({ key }) => (editing = key !== "Escape" && (editing || CURSOR_KEYS.test(key))),
      // A visit to another window leaves the editor the active element.
      blur: ({ target }) => (editing &&= document.activeElement === target),
    }),
  ];
}

export function createEditor({ parent, text, attributes, onChange, onSubmit }) {
  const submit = () => (onSubmit(), true);
  const extensions = [
    pythonLanguage,
    syntaxHighlighting(classHighlighter),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    lineNumbers(),
    history(),
    tabIndentsWhileEditing(),
    keymap.of([{ key: "Shift-Enter", run: submit }, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ ...attributes, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    }),
  ];
  const view = new EditorView({ parent, doc: text, extensions });
  return {
    read: () => view.state.doc.toString(),
    write: (insert) =>
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: isolateHistory.of("full") }),
    // With a new history, or Undo would put older code over what was loaded.
    load: (doc) => view.setState(EditorState.create({ doc, extensions })),
    focus: () => view.focus(),
  };
}
