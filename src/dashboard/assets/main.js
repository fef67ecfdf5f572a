// Shows the view that the URL names.

import { path } from "./api.js";
import { box, h, show } from "./dom.js";
import { load } from "./parts/controls.js";
import { algorithms } from "./views/algorithms.js";
import { cluster } from "./views/cluster.js";
import { draft } from "./views/draft.js";
import { duplicates } from "./views/duplicates.js";
import { evaluations } from "./views/evaluations.js";
import { home } from "./views/home.js";
import { importFile } from "./views/import.js";
import { orders } from "./views/orders.js";
import { overview } from "./views/overview.js";
import { regroup } from "./views/regroup.js";
import { reviews } from "./views/reviews.js";
import { search } from "./views/search.js";
import { variants } from "./views/variants.js";
import { isChinese, t } from "./words.js";

/** @typedef {[name: string, view: View, label?: string][]} Menu */

/** @type {Menu} */
const IN_PROJECT = [
  ["", overview, t("Overview", "概览")],
  ["cases", search, t("Cases", "用例")],
  ["duplicates", duplicates, t("Duplicates", "重复用例")],
  ["variants", variants, t("Variants", "变体")],
  ["draft", draft, t("Check a draft", "草稿查重")],
  ["import", importFile, t("Import", "导入")],
  ["regroup", regroup, t("Regroup", "重新聚类")],
  ["algorithms", algorithms, t("Algorithms", "算法对比")],
  ["clusters", cluster],
];
/** @type {Menu} */
const TOOLS = [
  ["orders", orders, t("Integration order", "集成测试顺序")],
  ["evaluations", evaluations, t("Classifiers", "分类器评估")],
  ["reviews", reviews, t("Review comments", "评审意见")],
];

const [nav, main] = document.body.children;
let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  const [place, options] = location.hash.slice("#/".length).split("?");
  const parts = place.split("/").map(decodeURIComponent);
  const [project, name = "", id = ""] = parts[0] === "p" ? parts.slice(1) : ["", ...parts];
  /** @type {Menu} */
  const menu = project ? IN_PROJECT : [["", home], ["import", importFile], ...TOOLS];
  const [, view, label] = menu.find((entry) => entry[0] === name) ?? [];

  /** @type {(base: string, entries: Menu) => Child} */
  const links = (base, entries) =>
    entries.map(
      ([to, target, text]) => text && h("a", { href: base + to, "aria-current": target === view && "page" }, text),
    );
  show(
    nav,
    h("a", { href: "#/", class: "brand" }, h("img", { src: "assets/icon.svg", width: 22, alt: "" }), "testsift"),
    links("#/", [["", home, t("Projects", "项目")]]),
    project && [h("small", {}, project), links(path`#/p/${project}/`, IN_PROJECT)],
    h("small", {}, t("Tools", "工具")),
    links("#/", TOOLS),
    h("a", { href: "docs/" }, "API"),
  );
  document.title = [label, project, "testsift"].filter(Boolean).join(" · ");

  const context = {
    project,
    id,
    base: path`projects/${project}`,
    here: path`#/p/${project}`,
    options: new URLSearchParams(options),
    left: leaving.signal,
  };
  load(main, async () =>
    view ? box("stack", await view(context)) : box("empty", t("There is no such page.", "没有这个页面。")),
  );
  if (main instanceof HTMLElement) main.focus();
}

document.documentElement.lang = isChinese ? "zh-CN" : "en";
addEventListener("hashchange", route);
route();
