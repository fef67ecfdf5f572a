import { call } from "../api.js";
import { box, h } from "../dom.js";
import { button, field, figures, heading, load, tag } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { count, t, term } from "../words.js";

/** @type {View} */
export async function reviews() {
  const [text, outcome] = [h("textarea", { rows: 7 }), box("stack")];
  const grade = () =>
    load(outcome, async () => {
      const comments = text.value.split("\n").filter((line) => line.trim());
      /** @type {Schema["Grades"]} */
      const { summary, results } = await call("POST", "reviews/grades", { comments });
      return [
        figures(
          ...Object.entries(summary.grades).map(
            ([grade, comments]) => /** @type {[string, string]} */ ([term(grade), count(comments)]),
          ),
        ),
        box(
          "card",
          table(
            results.map((result, at) => ({ ...result, comment: comments[at] })),
            [
              [t("Comment", "意见"), ({ comment }) => comment],
              [
                t("Labels, and the words behind them", "标签及其依据"),
                ({ words }) =>
                  Object.entries(words).map(([label, behind]) => tag(`${term(label)}: ${behind.join(" ")}`)),
              ],
              [
                t("Grade", "等级"),
                ({ grade }) =>
                  grade && tag(term(grade), grade === "poor" ? "bad" : grade === "excellent" ? "good" : ""),
                ({ grade }) => grade ?? "",
              ],
            ],
          ),
        ),
      ];
    });
  return [
    heading(t("Review comments", "评审意见")),
    box(
      "card",
      field(t("Comments, one a line", "评审意见，每行一条"), text),
      box("row", button(t("Grade", "评级"), grade, "primary")),
    ),
    outcome,
  ];
}
