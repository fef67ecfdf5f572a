import { call, get, path } from "../api.js";
import { box, h } from "../dom.js";
import { caseBrowser } from "../parts/case.js";
import { button, heading, refresh, select, tag, tell } from "../parts/controls.js";
import { pagedTable } from "../parts/table.js";
import { count, t } from "../words.js";

/** @type {View} */
export async function cluster(context) {
  const { base, here, id } = context;
  const { columns, pane } = caseBrowser(context);
  /** @type {Set<string>} */
  const chosen = new Set();
  /** @type {Column<Schema["Case"]>} */
  const ticks = [
    "",
    ({ id }) =>
      h("input", {
        type: "checkbox",
        "aria-label": id,
        checked: chosen.has(id),
        onchange: () => chosen.delete(id) || chosen.add(id),
      }),
  ];
  /** @type {[Schema["Cluster"], Page<Schema["Cluster"]>, HTMLElement]} */
  const [own, all, list] = await Promise.all([
    get(base + path`/clusters/${id}`),
    get(`${base}/clusters?limit=1000`),
    pagedTable(
      base + path`/cases?cluster=${id}`,
      [ticks, ...columns],
      t("This cluster has no cases left.", "此簇已没有用例。"),
    ),
  ]);

  const name = h("input", { value: own.name, "aria-label": t("Name", "名称") });
  const other = select(
    t("Other cluster", "目标簇"),
    all.items.filter((other) => other.id !== own.id).map((other) => [other.id, `${other.name} (${other.size})`]),
  );
  const rename = async () => {
    await call("PATCH", `${base}/clusters/${own.id}`, { name: name.value || null });
    refresh();
  };
  const merge = async () => {
    const into = other.selectedOptions[0].text;
    if (!confirm(t(`Merge all of this cluster into “${into}”?`, `将整个簇合并到“${into}”？`))) return;
    await call("POST", `${base}/clusters/${other.value}/merge`, { clusters: [own.id] });
    location.hash = `${here}/clusters/${other.value}`;
  };
  /** @type {(to: string) => Promise<void>} */
  const move = async (to) => {
    if (!chosen.size) return tell(t("Tick some cases first.", "请先勾选用例。"));
    await call("POST", `${base}/clusters/${to}`, { cases: [...chosen] });
    tell(t(`Moved: ${chosen.size}`, `已移动 ${chosen.size} 条`));
    refresh();
  };
  return [
    heading(own.name, name, button(t("Rename", "重命名"), rename)),
    h(
      "p",
      {},
      h("span", { class: "muted" }, t(`${count(own.size)} cases `, `${count(own.size)} 条用例 `)),
      own.keywords.map((word) => tag(word)),
    ),
    box(
      "row",
      button(t("Split off ticked", "拆分所选"), () => move(`${own.id}/split`)),
      other.length > 0 && [
        other,
        button(t("Move ticked there", "移动所选到该簇"), () => move(`${other.value}/cases`)),
        button(t("Merge all into it", "全部合并到该簇"), merge),
      ],
    ),
    box("columns", box("card", list), pane),
  ];
}
