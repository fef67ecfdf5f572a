import { call } from "../api.js";
import { box } from "../dom.js";
import { card, dropZone, figures, heading, load, notices, select } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, decimal, t } from "../words.js";

/** @type {<T>(label: string, value: (row: T) => number | null | undefined) => Column<T>} */
const figure = (label, value) => [label, (row) => decimal(value(row)), (row) => value(row) ?? -1];

/** @type {View} */
export async function evaluations() {
  const mode = select(t("Task", "任务"), [
    ["one", t("Evaluate one model", "评估一个模型")],
    ["several", t("Compare models", "比较多个模型")],
  ]);
  const outcome = box("stack");
  /** @type {(file: File) => void} */
  const take = (file) => {
    mode.onchange = () => take(file);
    load(outcome, async () =>
      mode.value === "one"
        ? metrics(await call("POST", "evaluations/classification", file))
        : standings(await call("POST", "evaluations/comparison", file)),
    );
  };
  const kinds = t(
    "JSON, or a CSV with the columns truth and predicted, score or one for each model",
    "JSON，或含 truth 列以及 predicted、score 或各模型列的 CSV",
  );
  return [heading(t("Classifiers", "分类器评估"), mode), dropZone(kinds, take), outcome];
}

/** @type {(answer: Schema["Evaluation"]) => Child} */
function metrics(answer) {
  const { labels, confusion_matrix, groups } = answer;
  /** @type {Column<[number, number[]]>[]} */
  const predicted = labels.map(({ label }, column) => [
    String(label),
    ([, row]) => count(row[column]),
    ([, row]) => row[column],
  ]);
  return [
    figures(
      [t("Samples", "样本"), count(answer.samples)],
      [t("Hamming loss", "汉明损失"), decimal(answer.hamming_loss)],
      [t("0-1 loss", "0-1 损失"), decimal(answer.zero_one_loss)],
      [t("Micro F1", "微平均 F1"), decimal(answer.micro.f1)],
      [t("Macro F1", "宏平均 F1"), decimal(answer.macro.f1)],
    ),
    notices(answer.notes),
    card(
      t("By label", "各标签"),
      table(labels, [
        [t("Label", "标签"), ({ label }) => label],
        [t("Support", "样本数"), ({ support }) => count(support), ({ support }) => support],
        figure(t("Precision", "精确率"), (row) => row.precision),
        figure(t("Recall", "召回率"), (row) => row.recall),
        figure("F1", (row) => row.f1),
        figure("MCC", (row) => row.mcc),
        figure("ROC-AUC", (row) => row.roc_auc),
      ]),
    ),
    box(
      "columns",
      confusion_matrix &&
        card(
          t("Confusion", "混淆矩阵"),
          table(
            [...confusion_matrix.entries()],
            [[t("True \\ predicted", "真实 \\ 预测"), ([at]) => labels[at].label], ...predicted],
          ),
        ),
      groups &&
        card(
          t("By group", "各分组"),
          table(groups, [
            [t("Group", "分组"), ({ group }) => group],
            figure(t("Hamming loss", "汉明损失"), (row) => row.hamming_loss),
            figure(t("Macro F1", "宏平均 F1"), (row) => row.macro.f1),
          ]),
        ),
    ),
  ];
}

/** @type {(answer: Schema["ModelComparison"]) => Child} */
function standings({ models, pairs, notes, measure }) {
  return [
    notices(notes),
    box(
      "columns",
      card(
        t("Models", "模型"),
        table(models, [
          [t("Model", "模型"), ({ name }) => name],
          figure(t("Mean rank", "平均排名"), ({ rank }) => rank),
          figure(measure, (model) => model.over_groups?.mean ?? model.overall[measure]),
        ]),
      ),
      card(
        t("Adjusted p-values", "校正后的 p 值"),
        table(pairs, [
          [t("Pair", "模型对"), ({ a, b }) => `${a} / ${b}`],
          figure("Wilcoxon", (pair) => pair.wilcoxon_adjusted),
          figure("McNemar", (pair) => pair.mcnemar_adjusted),
        ]),
      ),
    ),
  ];
}
