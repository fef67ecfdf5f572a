import { page } from "../api.js";
import { box, h, show } from "../dom.js";
import { t } from "../words.js";
import { button } from "./controls.js";

const ROWS_AT_ONCE = 200;

/**
 * A column with a `sort` sorts by it, and one whose `sort` gives numbers is aligned right.
 * @type {<T>(rows: T[], columns: Column<T>[], empty?: string) => HTMLElement}
 */
export function table(rows, columns, empty = t("Nothing here.", "暂无内容。")) {
  if (!rows.length) return box("empty", empty);
  const [body, sorted] = [h("tbody"), [...rows]];
  const kinds = columns.map(([, , sort]) => typeof sort?.(rows[0]) === "number" && "number");
  const more = button(t("Show more", "显示更多"), () => extend());
  const extend = () => {
    const next = sorted.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE);
    body.append(
      ...next.map((row) =>
        h(
          "tr",
          {},
          columns.map(([, cell], at) => h("td", { class: kinds[at] }, cell(row))),
        ),
      ),
    );
    more.hidden = body.rows.length === rows.length;
  };
  const heads = columns.map(([label, , sort], at) => {
    const head = h("th", { class: kinds[at] }, label);
    if (!sort) return head;
    const reorder = () => {
      const sign = head.ariaSort === "descending" ? 1 : -1;
      for (const other of head.parentElement?.children ?? []) other.ariaSort = null;
      head.ariaSort = sign > 0 ? "ascending" : "descending";
      sorted.sort(
        (a, b) =>
          sign * (kinds[at] ? Number(sort(a)) - Number(sort(b)) : String(sort(a)).localeCompare(String(sort(b)))),
      );
      show(body);
      extend();
    };
    return show(head, button(label, reorder, "plain"));
  });
  extend();
  return box("scroll", h("table", {}, h("thead", {}, h("tr", {}, heads)), body), more);
}

/** One of the API's lists, with a button for its next page. @type {<T>(list: string, columns: Column<T>[], empty: string) => Promise<HTMLElement>} */
export async function pagedTable(list, columns, empty) {
  const holder = box("stack");
  /** @type {Parameters<typeof columns[0][1]>[0][]} */
  const rows = [];
  /** @type {(cursor: string) => Promise<void>} */
  const add = async (cursor) => {
    /** @type {Page<typeof rows[0]>} */
    const { items, next } = await page(list, cursor);
    rows.push(...items);
    const scrolled = holder.firstElementChild?.scrollTop ?? 0;
    show(
      holder,
      table(rows, columns, empty),
      next &&
        box(
          "row",
          button(t("Load more", "加载更多"), () => add(next)),
        ),
    );
    holder.firstElementChild?.scrollTo(0, scrolled);
  };
  await add("");
  return holder;
}
