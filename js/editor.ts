// CodeMirror, behind the few calls that the page needs.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { json } from "@codemirror/lang-json";
import { wast } from "@codemirror/lang-wast";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  type Tooltip,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { marks, setMarks } from "./marks.ts";

/** Asks about an offset of the open file. Resolves to completions as JSON, or to the text of a tooltip. */
type Assist = (what: "complete" | "hover", offset: number) => Promise<string>;

/** `Completions` of `src/assist/complete.rs`. */
interface Completions {
  from: number;
  to: number;
  items: { label: string; insert: string; detail: string | null; description: string | null }[];
}

const LANGUAGES: [RegExp, () => Extension][] = [
  [/\.json$/i, json],
  [/\.[cm]?[jt]s$/i, javascript],
  [/\.wat$/i, wast],
];

export class Editor {
  private readonly view: EditorView;
  private readonly shared: Extension;
  /** The other files' states, which hold their undo histories. */
  private readonly states = new Map<string, EditorState>();
  private name = "";
  /** Set while the page, and not the user, changes the editor. */
  private isQuiet = false;

  constructor(
    parent: HTMLElement,
    onText: (text: string) => void,
    onLine: (line: number) => void,
    assist: Assist,
  ) {
    this.view = new EditorView({ parent });
    this.shared = [
      marks,
      lineNumbers(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      autocompletion({ icons: false, override: [(context) => complete(assist, context)] }),
      hoverTooltip((_, position) => hover(assist, position)),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (this.isQuiet) return;
        if (docChanged) onText(state.doc.toString());
        if (docChanged || selectionSet) onLine(state.doc.lineAt(state.selection.main.head).number);
      }),
    ];
  }

  show(name: string, text: string, isLocked: boolean): void {
    this.states.set(this.name, this.view.state);
    const known = this.states.get(name);
    const isKept = known?.readOnly === isLocked;
    if (!isKept) this.view.setState(this.fresh(name, text, isLocked));
    else if (name !== this.name) this.view.setState(known);
    this.name = name;
    const { doc } = this.view.state;
    if (doc.toString() !== text) {
      this.quietly(() => this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } }));
    }
  }

  mark(marks: string): void {
    this.view.dispatch({ effects: setMarks.of(JSON.parse(marks)) });
  }

  goTo(line: number): void {
    const { doc, selection } = this.view.state;
    const target = doc.line(Math.min(Math.max(line, 1), doc.lines));
    if (doc.lineAt(selection.main.head).number === target.number) return;
    const effects = EditorView.scrollIntoView(target.from, { y: "nearest", yMargin: 80 });
    this.quietly(() => this.view.dispatch({ selection: { anchor: target.to }, effects }));
  }

  destroy(): void {
    this.view.destroy();
  }

  private quietly(change: () => void): void {
    this.isQuiet = true;
    change();
    this.isQuiet = false;
  }

  private fresh(name: string, doc: string, isLocked: boolean): EditorState {
    const language = LANGUAGES.find(([ending]) => ending.test(name))?.[1] ?? yaml;
    const labelled = EditorView.contentAttributes.of({ "aria-label": name });
    return EditorState.create({
      doc,
      extensions: [this.shared, language(), labelled, EditorState.readOnly.of(isLocked)],
    });
  }
}

async function complete(assist: Assist, context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/\S/)) return null;
  const found: Completions | null = JSON.parse(await assist("complete", context.pos));
  if (!found) return null;
  const options = found.items.map(({ label, insert, detail, description }) => ({
    label,
    apply: insert,
    detail: detail ?? undefined,
    info: description ?? undefined,
  }));
  return { from: found.from, to: found.to, options, filter: false };
}

async function hover(assist: Assist, pos: number): Promise<Tooltip | null> {
  const textContent = await assist("hover", pos);
  const dom = Object.assign(document.createElement("div"), { className: "hover", textContent });
  return textContent ? { pos, create: () => ({ dom }) } : null;
}
