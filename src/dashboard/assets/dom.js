// Builds elements. Text only ever becomes a text node, so nothing that a user wrote is markup.

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (
      typeof value === "object" &&
      value &&
      "style" in element &&
      element.style instanceof CSSStyleDeclaration
    ) {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    } else if (value !== false && value !== undefined && value !== null) {
      element.setAttribute(name, String(value));
    }
  }
  return show(element, children);
}

/** @type {<E extends Element>(element: E, ...children: Child[]) => E} */
export function show(element, ...children) {
  /** @type {(child: Child) => void} */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  };
  element.replaceChildren();
  add(children);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[K]} */
export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(name: string, ...children: Child[]) => HTMLDivElement} */
export const box = (name, ...children) => h("div", { class: name }, children);
