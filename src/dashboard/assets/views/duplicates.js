import { call, download, get, page, path, query } from "../api.js";
import { box, h, show } from "../dom.js";
import { caseText } from "../parts/case.js";
import { button, heading, load, tag, tell } from "../parts/controls.js";
import { count, decimal, t, term } from "../words.js";

const PAIRS_SHOWN = 10;

/** @typedef {Schema["DuplicateGroup"]} Group */

/** The decisions of this visit, by project, latest last. @type {Map<string, number[][]>} */
const histories = new Map();

/** @type {View} */
export async function duplicates({ project, base, here, options, left }) {
  const list = options.get("list") ?? "safe";
  const history = histories.get(project) ?? [];
  histories.set(project, history);
  const [choices, pane, tally] = [box("card scroll"), box("stack"), box("muted grow")];
  /** @type {Set<string>} */
  const ticked = new Set();
  /** @type {Group[]} */
  let groups = [];
  let current = 0;

  /** @type {(at: number) => void} */
  const open = (at) => {
    current = Math.max(0, Math.min(at, groups.length - 1));
    show(
      choices,
      groups.map(({ keep, title, removals }, at) => {
        const link = button([title || keep, " ", tag(`+${count(removals)}`)], () => open(at), "plain");
        link.ariaCurrent = at === current ? "true" : null;
        return box(
          "choice",
          h("input", {
            type: "checkbox",
            "aria-label": keep,
            checked: ticked.has(keep),
            onchange: () => ticked.delete(keep) || ticked.add(keep),
          }),
          link,
        );
      }),
    );
    choices.hidden = !groups.length;
    choices.children[current]?.scrollIntoView({ block: "nearest" });
    const group = groups[current];
    const nothing = box("card empty", t("Nothing waits in this list.", "此列表中没有待处理的内容。"));
    load(pane, async () => (group ? pairs(base, group, (keep) => decide([{ action: "keep", keep }])) : nothing), null);
    pane.parentElement?.classList.toggle("sidebar", groups.length > 0);
  };
  const reload = async () => {
    /** @type {[Page<Group>, Schema["Summary"]]} */
    const [waiting, summary] = await Promise.all([
      page(`${base}/duplicates${query({ list, confirmed: "false" })}`),
      get(`${base}/summary`),
    ]);
    const { removable, confirmed, needs_a_look } = summary.duplicates;
    show(
      tally,
      t(
        `${count(confirmed)} of ${count(removable)} removals confirmed · ${count(needs_a_look)} to look at`,
        `已确认 ${count(confirmed)} / ${count(removable)} 条可删除 · ${count(needs_a_look)} 组待核对`,
      ),
    );
    groups = waiting.items;
    ticked.clear();
    open(current);
  };
  /** @type {(decisions: object[]) => Promise<void>} */
  const decide = async (decisions) => {
    if (!decisions.length) return;
    /** @type {Schema["Decided"]} */
    const decided = await call("POST", `${base}/decisions`, { decisions });
    history.push(decided.decisions);
    await reload();
  };
  /** @type {(action: string) => Promise<void>} */
  const decideOnChosen = (action) => {
    const chosen = groups.filter(({ keep }, at) => (ticked.size ? ticked.has(keep) : at === current));
    // Cases that joined since the list was read are not decided on, unless the group is too large to name.
    return decide(
      chosen.map(({ keep, remove, removals }) => ({
        action,
        keep,
        list,
        remove: removals === remove.length ? remove.map(({ id }) => id) : undefined,
      })),
    );
  };
  const undo = async () => {
    if (!history.length) return tell(t("There is nothing to undo.", "没有可撤销的操作。"));
    await call("DELETE", `${base}/decisions/${history.at(-1)?.join()}`);
    history.pop();
    await reload();
  };
  /** @type {(some: Group[]) => void} */
  const tick = (some) => {
    const areAll = some.every(({ keep }) => ticked.has(keep));
    for (const { keep } of some) ticked[areAll ? "delete" : "add"](keep);
    open(current);
  };

  /** @type {[key: string, label: string, action: () => unknown][]} */
  const actions = [
    ["c", t("Confirm", "确认"), () => decideOnChosen("confirm")],
    ["d", t("Not duplicates", "不是重复"), () => decideOnChosen("dismiss")],
    ["u", t("Undo", "撤销"), undo],
    ["x", t("Tick", "勾选"), () => tick(groups.slice(current, current + 1))],
    ["a", t("Tick all", "全选"), () => tick(groups)],
    ["j", t("Next", "下一组"), () => open(current + 1)],
    ["k", t("Previous", "上一组"), () => open(current - 1)],
  ];
  const buttons = new Map(
    actions.map(([key, label, action]) => [
      key,
      button([label, h("kbd", {}, key)], action, key === "c" ? "primary" : undefined),
    ]),
  );
  addEventListener(
    "keydown",
    ({ key, ctrlKey, metaKey, altKey }) => {
      if (!(ctrlKey || metaKey || altKey || document.querySelector("dialog"))) buttons.get(key)?.click();
    },
    { signal: left },
  );

  const layout = box("", choices, pane);
  await reload();
  const tabs = [
    ["safe", t("Safe to remove", "可安全删除")],
    ["needs_a_look", t("Need a look", "待核对")],
  ];
  return [
    heading(
      t("Duplicates", "重复用例"),
      tabs.map(([name, label]) =>
        h(
          "a",
          { class: "button", href: `${here}/duplicates?list=${name}`, "aria-current": name === list && "page" },
          label,
        ),
      ),
      button(t("Download the keep/remove sheet", "下载保留/删除清单"), () =>
        download(`${project}-duplicates.xlsx`, "GET", `${base}/exports/duplicates`),
      ),
    ),
    box("row", tally, [...buttons.values()]),
    layout,
  ];
}

/** Each case beside the keeper. @type {(base: string, group: Group, keepInstead: (id: string) => unknown) => Promise<Child>} */
async function pairs(base, { keep, remove, removals }, keepInstead) {
  /** @type {Promise<Schema["Case"]>} */
  const keeper = get(base + path`/cases/${keep}`);
  const cards = remove.slice(0, PAIRS_SHOWN).map(async ({ id, caution }) => {
    /** @type {[Schema["Case"], Schema["Case"], Schema["Finding"]]} */
    const [a, b, { verdict, score, differences }] = await Promise.all([
      keeper,
      get(base + path`/cases/${id}`),
      get(base + path`/cases/${keep}/compare/${id}`),
    ]);
    /** @type {(side: "a" | "b") => import("../parts/case.js").Highlight[]} */
    const spans = (side) => differences.flatMap(({ kind, [side]: span }) => (span ? [{ ...span, kind }] : []));
    return box(
      "card",
      box(
        "row",
        h("h2", {}, `${term(verdict)} · ${decimal(score, 2)} `, caution && tag(term(caution), "bad")),
        button(t("Keep the right one instead", "改为保留右侧"), () => keepInstead(id)),
      ),
      box(
        "pair",
        box("", tag(t("Keep", "保留"), "good"), caseText(a, spans("a"))),
        box("", tag(caution ? t("Remove?", "是否删除？") : t("Remove", "删除"), "bad"), caseText(b, spans("b"))),
      ),
    );
  });
  const more = removals - PAIRS_SHOWN;
  return [
    await Promise.all(cards),
    more > 0 && box("muted", t(`${count(more)} more are in the sheet.`, `另有 ${count(more)} 条，见清单。`)),
  ];
}
