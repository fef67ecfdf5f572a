import { call } from "../api.js";
import { box, h } from "../dom.js";
import { card, field, heading, load, tag } from "../parts/controls.js";
import { table } from "../parts/table.js";
import { t, term } from "../words.js";

const PAUSE_MS = 150;

/** @type {View} */
export async function draft({ base, here }) {
  const [title, precondition, steps, expected] = [
    h("input"),
    h("input"),
    h("textarea", { rows: 6 }),
    h("textarea", { rows: 4 }),
  ];
  const found = box("");
  const check = () =>
    load(
      found,
      async () => {
        if (![title, precondition, steps, expected].some(({ value }) => value.trim()))
          return box("empty", t("Start typing. A title is enough.", "开始输入即可，只写标题也行。"));
        const [actions, results] = [steps, expected].map(({ value }) => value.split("\n").filter(Boolean));
        /** @type {Schema["Matches"]} */
        const { matches } = await call("POST", `${base}/matches`, {
          title: title.value,
          precondition: precondition.value,
          steps: actions,
          expected: results,
        });
        return table(
          matches,
          [
            [
              t("Verdict", "结论"),
              ({ verdict }) => tag(term(verdict), verdict === "exact" || verdict === "duplicate" ? "bad" : ""),
            ],
            [term("title"), ({ title, cluster }) => h("a", { href: `${here}/clusters/${cluster}` }, title)],
            [term("id"), ({ id }) => id],
            [term("module"), ({ module }) => module],
          ],
          t("Nothing like it is stored.", "没有相似的用例。"),
        );
      },
      null,
    );
  let pause = 0;
  const oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(check, PAUSE_MS);
  };
  await check();
  const fields = Object.entries({ title, precondition, steps, expected }).map(([name, control]) =>
    field(term(name), control),
  );
  return [
    heading(t("Check a draft", "草稿查重")),
    box("sidebar", h("div", { class: "card", oninput }, fields), card(t("Matches", "匹配结果"), found)),
  ];
}
