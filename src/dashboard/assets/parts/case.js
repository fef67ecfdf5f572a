// Showing cases.

import { get, path } from "../api.js";
import { box, h } from "../dom.js";
import { day, decimal, t, term } from "../words.js";
import { button, card, load, tag } from "./controls.js";

/** @typedef {Schema["TextSpan"] & {kind: string}} Highlight */

/** Spans count code points. @type {(text: string, spans: Highlight[]) => Child} */
function highlighted(text, spans) {
  const characters = [...text];
  let done = 0;
  const parts = spans
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, kind }) => {
      const before = characters.slice(done, start).join("");
      done = end;
      return [before, h("mark", { title: term(kind) }, characters.slice(start, end).join(""))];
    });
  return [parts, characters.slice(done).join("")];
}

/** @type {(stored: Schema["Case"], spans?: Highlight[]) => HTMLElement} */
export function caseText(stored, spans = []) {
  const fields = /** @type {const} */ (["title", "precondition", "steps", "expected"]).map((name) => {
    const value = stored[name];
    /** @type {(text: string, index: number) => Child} */
    const line = (text, index) =>
      highlighted(
        text,
        spans.filter((span) => span.field === name && span.index === index),
      );
    const content = Array.isArray(value)
      ? h(
          "ol",
          {},
          value.map((text, index) => h("li", {}, line(text, index))),
        )
      : line(value, 0);
    return value.length > 0 && [h("dt", {}, term(name)), h("dd", {}, content)];
  });
  return h(
    "dl",
    { class: "case" },
    box("muted", [stored.id, stored.module, day(stored.created_at)].filter(Boolean).join(" · ")),
    fields,
  );
}

/** A case and why it is in its cluster. @type {(context: Context, stored: Schema["Case"]) => Promise<HTMLElement>} */
async function details({ base, here }, stored) {
  /** @type {Schema["Explanation"]} */
  const why = await get(base + path`/cases/${stored.id}/why`);
  return box(
    "stack",
    box("card", caseText(stored)),
    card(
      t("Why it is in its cluster", "归入此簇的原因"),
      h("p", {}, term(why.basis), " ", t("Likeness: ", "相似度："), decimal(why.score, 2)),
      h(
        "p",
        {},
        why.shared_words.map(({ word, cases }) => tag(`${word} ×${cases}`)),
      ),
      h("a", { href: `${here}/clusters/${why.cluster}` }, t(`Cluster ${why.cluster}`, `簇 ${why.cluster}`)),
    ),
  );
}

/** Columns of cases, whose titles open in the pane. @type {(context: Context) => {columns: Column<Schema["Case"]>[], pane: HTMLElement}} */
export function caseBrowser(context) {
  const pane = box("stack", box("card empty", t("Choose a case to read it.", "选择一条用例以查看详情。")));
  /** @type {HTMLElement | undefined} */
  let open;
  /** @type {(stored: Schema["Case"]) => Child} */
  const title = (stored) => {
    const link = button(
      stored.title || stored.steps[0] || stored.id,
      () => {
        open?.removeAttribute("aria-current");
        open = link;
        link.ariaCurrent = "true";
        return load(pane, () => details(context, stored));
      },
      "plain",
    );
    return link;
  };
  return {
    pane,
    columns: [
      [term("id"), (stored) => stored.id],
      [term("title"), title],
      [term("module"), (stored) => stored.module],
    ],
  };
}
