// The public API, which is all that the page calls.

import { box, h } from "./dom.js";
import { t } from "./words.js";

const POLL_MS = 200;

/** A path whose inserted parts are escaped. @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string} */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

/** Leaves out what is empty. @type {(options: Record<string, string | number | boolean | null | undefined>) => string} */
export function query(options) {
  const given = Object.entries(options).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @type {Promise<void> | undefined} */
let asking;

/** Calls that are refused together share one question. @type {(detail: string) => Promise<void>} */
function askForKey(detail) {
  asking ??= new Promise((resolve) => {
    const key = h("input", { type: "password", required: true, pattern: "[!-~]+", "aria-label": t("Key", "密钥") });
    const form = h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", {}, t("This service needs a key", "此服务需要密钥")),
      sessionStorage.getItem("key") && box("problem", detail),
      key,
      h("button", { class: "primary" }, t("Continue", "继续")),
    );
    const onclose = () => {
      sessionStorage.setItem("key", key.checkValidity() ? key.value : "");
      dialog.remove();
      asking = undefined;
      resolve();
    };
    const dialog = document.body.appendChild(h("dialog", { onclose }, form));
    dialog.showModal();
  });
  return asking;
}

/** Throws the service's own words. @type {(method: string, to: string, body?: object, headers?: Record<string, string>) => Promise<Response>} */
async function send(method, to, body, headers = {}) {
  const key = sessionStorage.getItem("key");
  const response = await fetch(`v1/${to}`, {
    method,
    headers: key ? { ...headers, authorization: `Bearer ${key}` } : headers,
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  if (response.ok) return response;
  const detail = (await response.json().catch(() => ({}))).detail ?? `${response.status} ${response.statusText}`;
  if (response.status !== 401) throw new Error(detail);
  await askForKey(detail);
  return send(method, to, body, headers);
}

/** @type {<T>(method: string, to: string, body?: object) => Promise<T>} */
export async function call(method, to, body) {
  const response = await send(method, to, body);
  return JSON.parse((await response.text()) || "null");
}

/** @type {<T>(to: string) => Promise<T>} */
export const get = (to) => call("GET", to);

/**
 * The next page of a list that has anything in it. A filter may leave some empty.
 * @template T
 * @param {string} list
 * @returns {Promise<Page<T>>}
 */
export async function page(list, cursor = "") {
  /** @type {Page<T>} */
  const found = await get(`${list}${list.includes("?") ? "&" : "?"}cursor=${cursor}`);
  return found.items.length || !found.next ? found : page(list, found.next);
}

/** Posts long work, and follows it in `bar` to its result. @type {<T>(to: string, bar: HTMLProgressElement, body?: object) => Promise<T>} */
export async function job(to, bar, body) {
  let state = await (await send("POST", to, body, { prefer: "respond-async" })).json();
  while (state.status === "queued" || state.status === "running") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    state = await get(path`jobs/${state.id}`);
    if (state.progress > 0) bar.value = state.progress;
  }
  if (state.error) throw new Error(state.error.detail);
  return state.result;
}

/** A plain link could not carry the key. @type {(name: string, method: string, to: string, body?: object) => Promise<void>} */
export async function download(name, method, to, body) {
  const href = URL.createObjectURL(await (await send(method, to, body)).blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
