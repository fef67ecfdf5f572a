import { download, get, query } from "../api.js";
import { box, h } from "../dom.js";
import { lines, treemap } from "../parts/charts.js";
import { button, card, figures, heading, tag } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, day, t, term } from "../words.js";
import { searchForm } from "./search.js";

const MOST_TILES = 150;
/** In a cluster where one module has this share, the others' cases may be misfiled. */
const DOMINANT = 0.6;

/** @type {View} */
export async function overview(context) {
  const { project, base, here } = context;
  /** @type {[Schema["Summary"], Page<Schema["Cluster"]>]} */
  const [summary, { items: clusters, next }] = await Promise.all([
    get(`${base}/summary?period=week`),
    get(`${base}/clusters?limit=1000`),
  ]);
  const top = heading(
    project,
    searchForm(context),
    button(t("Export", "导出"), () => download(`${project}.xlsx`, "GET", `${base}/exports/cases`)),
  );
  if (!clusters.length)
    return [
      top,
      box(
        "card empty",
        h("a", { href: `${here}/import` }, t("No cases yet. Import a file.", "还没有用例，请导入文件。")),
      ),
    ];

  /** @type {(cluster: Schema["Cluster"]) => HTMLElement} */
  const link = ({ id, name }) => h("a", { href: `${here}/clusters/${id}` }, name || id);
  const strays = clusters.flatMap((cluster) => {
    const [main, ...others] = cluster.modules;
    return main?.cases >= DOMINANT * cluster.size ? others.map((module) => ({ cluster, main, module })) : [];
  });
  /** @type {[number, number][]} */
  const growth = summary.growth.map(({ start, cases }) => [Date.parse(`${start}T12:00`), cases]);
  return [
    top,
    summary.regroup_advice &&
      box(
        "notice",
        h(
          "a",
          { href: `${here}/regroup` },
          t("Regrouping would improve these clusters. Preview it.", "重新聚类可以改善结果，点击预览。"),
        ),
      ),
    figures(
      [t("Cases", "用例"), count(summary.cases)],
      [t("Clusters", "簇"), count(summary.clusters)],
      [t("Can be removed", "可删除"), h("a", { href: `${here}/duplicates` }, count(summary.duplicates.removable))],
      [
        t("Need a look", "待核对"),
        h("a", { href: `${here}/duplicates?list=needs_a_look` }, count(summary.duplicates.needs_a_look)),
      ],
    ),
    card(
      t("Clusters by size", "各簇规模"),
      treemap(clusters.slice(0, MOST_TILES).map((cluster) => ({ ...cluster, href: `${here}/clusters/${cluster.id}` }))),
    ),
    box(
      "columns",
      card(
        next ? t("The 1,000 largest clusters", "最大的 1000 个簇") : t("Clusters", "簇列表"),
        table(clusters, [
          [t("Name", "名称"), link, ({ name }) => name],
          [t("Main module", "主要模块"), ({ modules }) => modules[0]?.name],
          [t("Cases", "用例"), ({ size }) => count(size), ({ size }) => size],
          [t("Latest", "最新"), ({ last_at }) => day(last_at), ({ last_at }) => Date.parse(last_at ?? "")],
        ]),
      ),
      box(
        "stack",
        card(
          t("Cases over time", "用例增长"),
          lines(
            [{ name: t("Cases", "用例"), points: growth }],
            (time) => new Date(time).toLocaleDateString(),
            (cases) => count(Math.round(cases)),
          ),
        ),
        card(
          t("Where clusters and modules disagree", "簇与模块不一致之处"),
          table(
            strays,
            [
              [t("Cluster", "簇"), ({ cluster, main }) => [link(cluster), " ", tag(main.name)]],
              [
                term("module"),
                ({ cluster, module }) =>
                  h("a", { href: `${here}/cases${query({ cluster: cluster.id, module: module.name })}` }, module.name),
              ],
              [t("Cases", "用例"), ({ module }) => module.cases, ({ module }) => module.cases],
            ],
            t("No case stands apart from its cluster's module.", "没有发现与所在簇的模块不一致的用例。"),
          ),
        ),
      ),
    ),
  ];
}
