import { query } from "../api.js";
import { box, h } from "../dom.js";
import { caseBrowser } from "../parts/case.js";
import { heading, tag } from "../parts/controls.js";
import { pagedTable } from "../parts/table.js";
import { t } from "../words.js";

/** @type {(context: Context) => HTMLElement} */
export function searchForm({ here, options }) {
  const label = t("Search cases", "搜索用例");
  const text = h("input", { type: "search", value: options.get("q"), placeholder: label, "aria-label": label });
  /** @type {(event: Event) => void} */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `${here}/cases${query({ q: text.value })}`;
  };
  return h("form", { onsubmit }, text);
}

/** @type {View} */
export async function search(context) {
  const { columns, pane } = caseBrowser(context);
  const [q, cluster, module] = ["q", "cluster", "module"].map((name) => context.options.get(name));
  const list = await pagedTable(
    `${context.base}/cases${query({ q, cluster, module })}`,
    columns,
    t("No case matches.", "没有匹配的用例。"),
  );
  return [
    heading(
      t("Cases", "用例"),
      cluster && tag(t(`Cluster ${cluster}`, `簇 ${cluster}`)),
      module && tag(module),
      searchForm(context),
    ),
    box("columns", box("card", list), pane),
  ];
}
