import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { InputError } from "fewest";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { mistake } from "../state/position";
import { change, question } from "../state/question";
import { say } from "../words";

/** The definition, with its mistake marked at its place. */
export function Editor(): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const editor = new EditorView({
      parent: holder.current ?? undefined,
      extensions: [
        [lineNumbers(), lintGutter(), history(), keymap.of([...defaultKeymap, ...historyKeymap])],
        [StreamLanguage.define(toml), syntaxHighlighting(classHighlighter), EditorView.lineWrapping],
        EditorView.contentAttributes.of({ "aria-label": say("Definition", "规则定义") }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && !state.doc.eq(state.toText(question.peek().definition))) {
            change({ definition: state.doc.toString(), played: [] }, "detail");
          }
        }),
      ],
    });
    const stops = [
      effect(() => {
        const [{ doc }, insert] = [editor.state, editor.state.toText(question.value.definition)];
        if (!doc.eq(insert)) editor.dispatch({ changes: { from: 0, to: doc.length, insert } });
      }),
      effect(() => editor.dispatch(setDiagnostics(editor.state, marks(editor.state.doc, mistake.value)))),
      () => editor.destroy(),
    ];
    return () => stops.forEach((stop) => stop());
  }, []);
  return (
    <>
      <div class="editor" ref={holder} />
      {mistake.value instanceof InputError && mistake.value.line !== undefined && (
        <p class="bad">{mistake.value.message}</p>
      )}
    </>
  );
}

function marks(text: Text, error?: Error): Diagnostic[] {
  if (!(error instanceof InputError) || error.line === undefined) return [];
  const line = text.line(Math.min(Math.max(error.line, 1), text.lines));
  // The engine counts characters, and the editor their UTF-16 units.
  const offset = (column: number): number => line.from + [...line.text].slice(0, column).join("").length;
  const { start, end } = error.columns ?? { start: 0, end: line.length };
  return [{ from: offset(start), to: offset(end), severity: "error", message: error.message }];
}
