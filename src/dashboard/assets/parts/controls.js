// The pieces that every view is made of.

import { box, h, show } from "../dom.js";
import { t } from "../words.js";

const TOAST_MS = 6000;

/** @type {WeakMap<Element, object>} */
const latest = new WeakMap();

/** @type {(error: unknown) => HTMLElement} */
const problem = (error) =>
  h("div", { class: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));

/** Shows what `work` gives, or its error, unless a later load has begun. @type {(into: Element, work: () => Promise<Child>, meanwhile?: Child) => Promise<void>} */
export async function load(into, work, meanwhile = box("loading")) {
  latest.set(into, work);
  if (meanwhile) show(into, meanwhile);
  into.setAttribute("aria-busy", "true");
  const content = await work().catch(problem);
  if (latest.get(into) === work) show(into, content).removeAttribute("aria-busy");
}

/** Shows the same view with fresh data. */
export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** @type {(content: HTMLElement) => void} */
function toast(content) {
  document.getElementById("toasts")?.append(content);
  setTimeout(() => content.remove(), TOAST_MS);
}

/** @type {(text: string) => void} */
export const tell = (text) => toast(box("notice", text));

/** @type {(label: Child, action: () => unknown, name?: string) => HTMLButtonElement} */
export function button(label, action, name) {
  let isBusy = false;
  const onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } catch (error) {
      toast(problem(error));
    }
    isBusy = false;
  };
  return h("button", { type: "button", class: name, onclick }, label);
}

/** @type {(title: string, ...actions: Child[]) => HTMLElement} */
export const heading = (title, ...actions) => box("row", h("h1", {}, title), actions);

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
export const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), content);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label", { class: "field" }, label, control);

/** @type {(text: Child, tone?: string) => HTMLElement} */
export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

/** @type {(notes: string[]) => Child} */
export const notices = (notes) => notes.map((note) => box("notice", note));

/** @type {(...figures: [label: string, value: Child][]) => HTMLElement} */
export const figures = (...all) =>
  box(
    "figures",
    all.map(([label, value]) => box("card", h("span", { class: "muted" }, label), h("b", {}, value))),
  );

/** @type {(label: string, choices: [value: string | number, text: string][], chosen?: string) => HTMLSelectElement} */
export const select = (label, choices, chosen) =>
  h(
    "select",
    { "aria-label": label },
    choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/** @type {(kinds: string, take: (file: File) => void) => HTMLElement} */
export function dropZone(kinds, take) {
  const input = h("input", { type: "file" });
  const zone = h(
    "label",
    { class: "drop" },
    h("b", {}, t("Drop a file here, or choose one", "将文件拖到此处，或点击选择")),
    h("span", { class: "muted" }, kinds),
    input,
  );
  input.addEventListener("change", () => {
    if (input.files?.[0]) take(input.files[0]);
    input.value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop" && event.dataTransfer?.files[0]) take(event.dataTransfer.files[0]);
    });
  }
  return zone;
}
