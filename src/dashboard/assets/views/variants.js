import { box, h } from "../dom.js";
import { heading } from "../parts/controls.js";
import { pagedTable } from "../parts/table.js";
import { t } from "../words.js";

const VALUES_SHOWN = 20;

/** @type {View} */
export async function variants({ base }) {
  /** @type {Column<Schema["VariantFamily"]>[]} */
  const columns = [
    [t("Title", "标题"), ({ before, after }) => [before, h("mark", {}, " … "), after]],
    [
      t("Values", "取值"),
      ({ cases }) =>
        cases.slice(0, VALUES_SHOWN).map(({ id, value }) => h("span", { class: "tag", title: id }, value || "∅")),
    ],
    [t("Cases", "用例"), ({ cases }) => cases.length, ({ cases }) => cases.length],
  ];
  return [
    heading(t("Variants", "变体")),
    box(
      "muted",
      t(
        "These must all stay, but each family could be one parameterised case.",
        "这些用例都应保留，但每一族都可以改写为一条参数化用例。",
      ),
    ),
    box("card", await pagedTable(`${base}/variants`, columns, t("No family of variants was found.", "没有发现变体。"))),
  ];
}
