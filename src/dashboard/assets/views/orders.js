import { call, download, query } from "../api.js";
import { box, h } from "../dom.js";
import { button, card, dropZone, field, figures, heading, load, tag } from "../parts/controls.js";
import { cycles } from "../parts/cycles.js";
import { table } from "../parts/table.js";
import { count, decimal, t, term } from "../words.js";

/** Packages would fill the table. @type {(name: string) => HTMLElement} */
const simple = (name) => h("span", { title: name }, name.split(".").at(-1));

/** @type {View} */
export async function orders() {
  const [packages, outcome] = [h("input", { placeholder: "com.example" }), box("stack")];
  /** @type {(file: File) => void} */
  const take = (file) => {
    packages.onchange = () => take(file);
    load(outcome, async () => {
      const isArchive = (await file.slice(0, 2).text()) === "PK";
      return solved(
        isArchive
          ? await call("POST", `orders/graph${query({ packages: packages.value })}`, file)
          : JSON.parse(await file.text()),
      );
    });
  };
  return [
    heading(t("Integration order", "集成测试顺序"), field(t("Only these packages", "仅限这些包"), packages)),
    dropZone(
      t("A jar, a war, a ZIP of classes, or a graph in JSON", "jar、war、class 文件的 ZIP，或 JSON 格式的类图"),
      take,
    ),
    outcome,
  ];
}

/** @type {(graph: Partial<Schema["ClassGraph"]>) => Promise<Child>} */
async function solved(graph) {
  /** @type {Schema["OrderPlan"]} */
  const plan = await call("POST", "orders/solve", graph);
  const violated = new Set(plan.violations.map((stub) => `${stub.needed_at} ${stub.retired_at}`));
  const pictures = cycles(graph.dependencies ?? [], plan).map(({ classes, shown, picture }) =>
    card(
      t(`${classes} classes in cycles`, `${classes} 个类相互依赖`),
      picture,
      box(
        "muted",
        t("Dashed arrows are stubs. ", "虚线箭头表示测试桩。"),
        shown < classes && t(`The ${shown} with the costliest are shown.`, `仅显示桩代价最高的 ${shown} 个类。`),
      ),
    ),
  );
  const save = () => download("order.csv", "POST", "orders/score?format=csv", { ...graph, order: plan.order });
  return [
    figures(
      [t("Classes", "类"), count(plan.order.length)],
      [t("Stubs", "测试桩"), count(plan.specific_stubs)],
      [t("Complexity", "复杂度"), decimal(plan.complexity)],
      plan.optimal
        ? [t("Optimal", "是否最优"), t("Proven", "已证明")]
        : [t("Lower bound", "下界"), decimal(plan.lower_bound)],
    ),
    box(
      "sidebar",
      card(
        t("Order", "顺序"),
        table(
          [...plan.order.entries()],
          [
            ["#", ([at]) => at + 1],
            [t("Class", "类"), ([, name]) => simple(name)],
          ],
        ),
        button(t("Download as CSV", "下载 CSV"), save),
      ),
      card(
        t("Stubs to write", "需要编写的测试桩"),
        table(
          plan.stubs,
          [
            [t("Step", "步骤"), (stub) => `${stub.needed_at}–${stub.retired_at}`, (stub) => stub.needed_at],
            [t("Stub", "被模拟的类"), ({ to }) => simple(to), ({ to }) => to],
            [t("For", "使用者"), ({ from }) => simple(from)],
            [
              t("Kind", "关系"),
              (stub) => tag(term(stub.kind), violated.has(`${stub.needed_at} ${stub.retired_at}`) ? "bad" : ""),
            ],
            [t("Cost", "代价"), ({ cost }) => decimal(cost), ({ cost }) => cost],
          ],
          t("This order needs no stub.", "此顺序不需要测试桩。"),
        ),
      ),
    ),
    box("columns wide", pictures),
  ];
}
