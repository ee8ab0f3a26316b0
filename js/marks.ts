// Verdicts in the editor: a sign in the gutter, and a few words at the end of the line.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  WidgetType,
} from "@codemirror/view";

export interface Mark {
  line: number;
  tone: string;
  sign: string;
  label: string;
  link: [text: string, href: string] | null;
}

function span(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent });
}

class Sign extends GutterMarker {
  readonly mark: Mark;

  constructor(mark: Mark) {
    super();
    this.mark = mark;
  }

  override eq({ mark }: Sign): boolean {
    return mark.sign === this.mark.sign && mark.tone === this.mark.tone;
  }

  override toDOM(): HTMLElement {
    return span(`sign ${this.mark.tone}`, this.mark.sign);
  }
}

class Label extends WidgetType {
  readonly mark: Mark;

  constructor(mark: Mark) {
    super();
    this.mark = mark;
  }

  override eq({ mark }: Label): boolean {
    return (
      mark.label === this.mark.label && mark.tone === this.mark.tone && mark.link?.[1] === this.mark.link?.[1]
    );
  }

  override toDOM(): HTMLElement {
    const { tone, label, link } = this.mark;
    const element = span(`mark ${tone}`, "");
    // A browser that replaces a selection may copy the nodes after it, and the editor would take their
    // text for the user's. A shadow tree is not copied.
    const words = element.attachShadow({ mode: "open" });
    words.append(label);
    if (link) {
      const [textContent, href] = link;
      words.append(" ", Object.assign(document.createElement("a"), { textContent, href, part: "link" }));
    }
    return element;
  }

  override ignoreEvent(event: Event): boolean {
    return event.composedPath()[0] instanceof HTMLAnchorElement;
  }
}

export const setMarks = StateEffect.define<Mark[]>();

const field = StateField.define<{ signs: RangeSet<Sign>; labels: DecorationSet }>({
  create: () => ({ signs: RangeSet.empty, labels: Decoration.none }),
  update({ signs, labels }, { effects, changes, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks))?.value as Mark[] | undefined;
    if (!given) return { signs: signs.map(changes), labels: labels.map(changes) };
    const placed = given.filter(({ line }) => line >= 1 && line <= newDoc.lines);
    const label = (mark: Mark): Decoration => Decoration.widget({ widget: new Label(mark), side: 1 });
    return {
      signs: RangeSet.of(placed.map((mark) => new Sign(mark).range(newDoc.line(mark.line).from))),
      labels: Decoration.set(placed.map((mark) => label(mark).range(newDoc.line(mark.line).to))),
    };
  },
});

export const marks: Extension = [
  field,
  EditorView.decorations.from(field, ({ labels }) => labels),
  gutter({ class: "signs", markers: (view) => view.state.field(field).signs }),
];
