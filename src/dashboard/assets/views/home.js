import { call, get, path } from "../api.js";
import { box, h } from "../dom.js";
import { button, card, dropZone, heading } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, day, t } from "../words.js";
import { FILE_KINDS, startImport } from "./import.js";

async function loadSample() {
  await call("POST", "projects/demo/cases", await (await fetch("assets/sample.ndjson")).blob());
  location.hash = "#/p/demo/";
}

/** @type {View} */
export async function home() {
  /** @type {Page<Schema["Project"]>} */
  const { items } = await get("projects?limit=1000");
  const invitation = t(
    "Bring a test library as your system exports it. testsift clusters the cases and finds the duplicates.",
    "直接导入测试管理系统导出的用例库，testsift 会为用例聚类并找出重复项。",
  );
  return [
    heading(
      items.length ? t("Projects", "项目") : t("Welcome to testsift", "欢迎使用 testsift"),
      button(t("Load the sample", "载入示例"), loadSample),
    ),
    box("muted", invitation),
    dropZone(FILE_KINDS, startImport),
    items.length > 0 &&
      card(
        t("Your projects", "现有项目"),
        table(items, [
          [t("Name", "名称"), ({ name }) => h("a", { href: path`#/p/${name}/` }, name), ({ name }) => name],
          [t("Cases", "用例"), ({ cases }) => count(cases), ({ cases }) => cases],
          [t("Clusters", "簇"), ({ clusters }) => count(clusters), ({ clusters }) => clusters],
          [t("Changed", "更新时间"), (project) => day(project.updated_at), (project) => Date.parse(project.updated_at)],
        ]),
      ),
  ];
}
