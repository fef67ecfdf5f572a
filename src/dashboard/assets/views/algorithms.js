import { job } from "../api.js";
import { box, h } from "../dom.js";
import { lines } from "../parts/charts.js";
import { button, card, heading, load } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { decimal, t } from "../words.js";

/** @type {View} */
export async function algorithms({ base }) {
  const outcome = box("stack");
  const run = () => {
    const bar = h("progress");
    return load(
      outcome,
      async () => {
        /** @type {Schema["ExperimentReport"]} */
        const report = await job(`${base}/experiments`, bar);
        const curves = [...Map.groupBy(report.sweep, ({ algorithm }) => algorithm)].map(([name, runs]) => ({
          name,
          points: runs.map((run) => /** @type {[number, number]} */ ([run.threshold, run.b_cubed.f1])),
        }));
        return box(
          "columns",
          card(
            t("Agreement with the modules", "与模块划分的一致程度"),
            table(report.algorithms, [
              [t("Algorithm", "算法"), ({ algorithm }) => algorithm],
              [t("Clusters", "簇"), ({ clusters }) => clusters, ({ clusters }) => clusters],
              ["B³ F1", (run) => decimal(run.b_cubed.f1), (run) => run.b_cubed.f1],
              ["ARI", ({ ari }) => decimal(ari), ({ ari }) => ari],
              ["NMI", ({ nmi }) => decimal(nmi), ({ nmi }) => nmi],
            ]),
          ),
          card(
            t("B³ F1 by threshold", "B³ F1 随阈值的变化"),
            lines(
              curves,
              (threshold) => decimal(threshold, 1),
              (f1) => decimal(f1, 2),
            ),
          ),
        );
      },
      card(t("Running each algorithm…", "正在运行各算法…"), bar),
    );
  };
  return [
    heading(t("Algorithms", "算法对比"), button(t("Compare", "开始对比"), run, "primary")),
    box(
      "muted",
      t(
        "Runs each algorithm on this project's cases, and scores it against their modules. Nothing changes.",
        "在本项目的用例上运行各算法，并以模块为标准评分。不会改动任何数据。",
      ),
    ),
    outcome,
  ];
}
