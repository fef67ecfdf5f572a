import { get, job } from "../api.js";
import { box, h } from "../dom.js";
import { button, card, figures, heading, load, tag } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, t } from "../words.js";

/** @type {View} */
export async function regroup({ base, here }) {
  /** @type {Page<Schema["Cluster"]>} */
  const { items } = await get(`${base}/clusters?limit=1000`);
  const names = new Map(items.map(({ id, name }) => [id, name]));
  const outcome = box("stack");
  /** @type {(isPreview: boolean) => Promise<void>} */
  const run = (isPreview) => {
    const bar = h("progress");
    return load(
      outcome,
      async () => {
        /** @type {Schema["RegroupReport"]} */
        const report = await job(`${base}/regroup?dry_run=${isPreview}`, bar);
        return [
          figures(
            [t("Cases that move", "移动的用例"), count(report.moved)],
            [t("Clusters before", "原有簇数"), count(report.clusters_before)],
            [t("Clusters after", "之后簇数"), count(report.clusters)],
          ),
          isPreview
            ? box(
                "row",
                button(t("Apply", "应用"), () => run(false), "primary"),
              )
            : box("notice", h("a", { href: `${here}/` }, t("Done. See the clusters.", "已完成，查看聚类结果。"))),
          card(
            t("Moves", "移动明细"),
            table(
              report.flows,
              [
                [
                  t("From", "从"),
                  ({ from, dissolves }) => [
                    names.get(from) ?? from,
                    " ",
                    dissolves && tag(t("dissolves", "将解散"), "bad"),
                  ],
                ],
                [
                  t("To", "到"),
                  ({ to, new_cluster }) => [
                    new_cluster ?? names.get(to) ?? to,
                    " ",
                    new_cluster && tag(t("new", "新簇"), "good"),
                  ],
                ],
                [t("Cases", "用例"), ({ cases }) => count(cases), ({ cases }) => cases],
              ],
              t("Every case stays where it is.", "所有用例都保持原位。"),
            ),
          ),
        ];
      },
      card(t("Clustering…", "正在聚类…"), bar),
    );
  };
  return [
    heading(
      t("Regroup", "重新聚类"),
      button(t("Preview", "预览"), () => run(true)),
    ),
    box(
      "muted",
      t(
        "Clusters the whole project afresh. Names, moves and merges stay.",
        "对整个项目重新聚类。人工的命名、移动和合并都会保留。",
      ),
    ),
    outcome,
  ];
}
