import { box, h, svg } from "../dom.js";
import { count } from "../words.js";

/** Neighbouring ids get hues far apart. @type {(id: number) => Record<string, string>} */
const hue = (id) => ({ "--hue": String((260 + 137 * id) % 360) });

/** @typedef {{id: number, name: string, size: number, href: string}} Tile */

/** Halves the tiles by size, across the longer side. They come largest first. @type {(tiles: Tile[]) => HTMLElement} */
export function treemap(tiles) {
  const ASPECT = 4;
  /** @type {(some: Tile[], left: number, top: number, width: number, height: number) => Child} */
  const lay = (some, left, top, width, height) => {
    if (some.length === 1) {
      const { id, name, size, href } = some[0];
      const style = { left: `${left}%`, top: `${top}%`, width: `${width}%`, height: `${height}%`, ...hue(id) };
      return h(
        "a",
        { href, style, title: `${name} (${size})`, tabindex: -1 },
        width > 4 && height > 14 && [name, h("small", {}, count(size))],
      );
    }
    const total = some.reduce((sum, tile) => sum + tile.size, 0);
    let [cut, first] = [1, some[0].size];
    while (cut < some.length - 1 && first + some[cut].size / 2 < total / 2) first += some[cut++].size;
    const [share, head, tail] = [first / total, some.slice(0, cut), some.slice(cut)];
    return width * ASPECT > height * 1.5
      ? [lay(head, left, top, width * share, height), lay(tail, left + width * share, top, width * (1 - share), height)]
      : [
          lay(head, left, top, width, height * share),
          lay(tail, left, top + height * share, width, height * (1 - share)),
        ];
  };
  return box("treemap", lay(tiles, 0, 0, 100, 100));
}

/** @type {(series: {name: string, points: [number, number][]}[], showX: (x: number) => string, showY: (y: number) => string) => Child} */
export function lines(series, showX, showY) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [52, 500, 8, 170];
  const all = series.flatMap(({ points }) => points);
  const [first, last] = [Math.min(...all.map(([x]) => x)), Math.max(...all.map(([x]) => x))];
  const highest = Math.max(...all.map(([, y]) => y)) || 1;
  /** @type {(x: number) => number} */
  const across = (x) => LEFT + (RIGHT - LEFT) * (last > first ? (x - first) / (last - first) : 0.5);
  /** @type {(y: number) => number} */
  const up = (y) => BOTTOM - ((BOTTOM - TOP) * y) / highest;
  const grid = [0, highest / 2, highest].map((y) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: up(y), y2: up(y) }),
    svg("text", { x: LEFT - 6, y: up(y) + 4, "text-anchor": "end" }, showY(y)),
  ]);
  const ticks = [...new Set([first, (first + last) / 2, last])].map((x) =>
    svg("text", { x: across(x), y: BOTTOM + 16, "text-anchor": "middle" }, showX(x)),
  );
  const curves = series.map(({ points }, at) =>
    svg(
      "g",
      { class: "series", style: hue(at) },
      svg("polyline", { points: points.map(([x, y]) => `${across(x)},${up(y)}`).join(" ") }),
      points.map(([x, y]) =>
        svg(
          "circle",
          { cx: across(x), cy: up(y), r: points.length > 40 ? 1 : 3 },
          svg("title", {}, `${showX(x)}: ${showY(y)}`),
        ),
      ),
    ),
  );
  return [
    svg(
      "svg",
      { class: "chart", viewBox: "0 0 535 192", role: "img", "aria-label": series.map(({ name }) => name).join(", ") },
      grid,
      ticks,
      curves,
    ),
    series.length > 1 &&
      box(
        "row",
        series.map(({ name }, at) => h("span", { class: "series", style: hue(at) }, `● ${name}`)),
      ),
  ];
}
