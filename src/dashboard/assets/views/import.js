import { call, job, path, query } from "../api.js";
import { box, h, show } from "../dom.js";
import { button, card, dropZone, field, figures, heading, load, notices, select, tell } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, t, term } from "../words.js";

export const FILE_KINDS = "Excel · CSV · XMind · TestLink · Gherkin · Markdown · JSON · ZIP";
const FIELDS = ["id", "title", "precondition", "steps", "data", "expected", "module", "created_at", "extra", "ignored"];

/** A file that was dropped in another view. @type {File | undefined} */
let handedOver;

/** @type {(file: File) => void} */
export function startImport(file) {
  handedOver = file;
  location.hash = "#/import";
}

/** @type {View} */
export async function importFile({ project }) {
  const holder = box("stack");
  /** @type {(file: File) => Element} */
  const take = (file) => show(holder, importer(file, project));
  if (handedOver) take(handedOver);
  else show(holder, dropZone(FILE_KINDS, take));
  handedOver = undefined;
  return [heading(t("Import cases", "导入用例")), holder];
}

/** @type {(file: File, project: string) => Child} */
function importer(file, project) {
  const name = h("input", {
    value:
      project ||
      file.name
        .replace(/\.[^.]*$/, "")
        .replace(/[^\p{L}\p{N}_-]+/gu, "-")
        .slice(0, 40),
  });
  const [source, encoding, columns] = [
    h("input"),
    h("input", { placeholder: t("detected", "自动识别") }),
    h("input", { placeholder: "title:B,steps:C" }),
  ];
  const dates = select(t("Dates", "日期"), [
    ["", t("detected", "自动识别")],
    ["day_first", "31/12"],
    ["month_first", "12/31"],
  ]);
  const overwrite = h("input", { type: "checkbox" });
  const outcome = box("stack");

  /** @type {(dry_run: boolean) => string} */
  const target = (dry_run) =>
    path`projects/${name.value}/imports` +
    query({
      dry_run,
      filename: file.name,
      source: source.value,
      encoding: encoding.value,
      columns: columns.value,
      dates: dates.value,
      overwrite: overwrite.checked,
    });
  const store = () => {
    const [bar, into] = [h("progress"), name.value];
    return load(
      outcome,
      async () => {
        /** @type {Schema["UploadReport"]} */
        const { created, updated } = await job(target(false), bar, file);
        tell(
          t(
            `${count(created)} cases added, ${count(updated)} updated.`,
            `新增 ${count(created)} 条，更新 ${count(updated)} 条。`,
          ),
        );
        location.hash = path`#/p/${into}/`;
        return null;
      },
      card(t("Importing…", "正在导入…"), bar),
    );
  };
  /** @type {(column: Schema["ImportColumn"], taken: string) => void} */
  const correct = ({ header, letter }, taken) => {
    const key = header && !header.includes(",") ? header : letter;
    columns.value = [
      ...columns.value.split(",").filter((hint) => hint && !hint.endsWith(`:${key}`)),
      `${taken}:${key}`,
    ].join();
    preview();
  };
  const preview = () =>
    load(outcome, async () => {
      /** @type {Schema["UploadReport"]} */
      const report = await call("POST", target(true), file);
      const parts = report.parts ?? [];
      const skipped = parts.filter((part) => part.skipped);
      const errors = report.results.flatMap(({ error }) => (error ? [error.detail] : []));
      return [
        figures(
          [t("New", "新增"), count(report.created)],
          [t("Updated", "更新"), count(report.updated)],
          [t("Unchanged", "不变"), count(report.unchanged)],
          [t("Rejected", "被拒绝"), count(report.rejected)],
          [t("New clusters", "新簇"), count(report.new_clusters)],
        ),
        box(
          "row",
          button(t("Import", "开始导入"), store, "primary"),
          box("muted", t("This is a preview. Nothing is stored yet.", "这是预览，尚未保存任何内容。")),
        ),
        errors.length > 0 && card(t("Rejected", "被拒绝"), table(errors, [[t("Reason", "原因"), (detail) => detail]])),
        box(
          "columns wide",
          parts.filter((part) => !part.skipped).map((part) => partCard(part, file.name, correct)),
          skipped.length > 0 &&
            card(
              t("Skipped", "已跳过"),
              table(skipped, [
                [t("Part", "部分"), (part) => part.name],
                [t("Reason", "原因"), (part) => part.skipped],
              ]),
            ),
        ),
      ];
    });
  preview();
  const options = h(
    "div",
    { class: "row", onchange: preview },
    field(t("Project", "项目"), name),
    field(t("Id prefix", "编号前缀"), source),
    field(t("Columns", "列对应"), columns),
    field(t("Encoding", "编码"), encoding),
    field(t("Dates", "日期"), dates),
    h("label", {}, overwrite, t("Overwrite unrelated cases", "覆盖无关用例")),
  );
  return [card(file.name, options), outcome];
}

/** @type {(part: Schema["ImportPart"], filename: string, correct: (column: Schema["ImportColumn"], taken: string) => void) => HTMLElement} */
function partCard(part, filename, correct) {
  /** @type {(column: Schema["ImportColumn"]) => Child} */
  const choice = (column) => {
    const menu = select(
      column.header,
      FIELDS.map((name) => [name, term(name)]),
      column.field,
    );
    menu.addEventListener("change", () => correct(column, menu.value));
    return menu;
  };
  return card(
    `${part.name || filename} · ${count(part.cases)}`,
    notices(part.notes),
    part.columns.length > 0 &&
      table(part.columns, [
        [t("Column", "列"), ({ letter }) => letter],
        [t("Header", "表头"), ({ header }) => header],
        [t("Read as", "识别为"), choice],
      ]),
    part.skipped_rows.length > 0 &&
      table(part.skipped_rows, [
        [t("Skipped row", "跳过的行"), ({ line }) => line],
        [t("Reason", "原因"), ({ reason }) => reason],
      ]),
  );
}
