// Draws the groups of classes that depend on each other, as rings in the order of integration.

import { svg } from "../dom.js";

const MOST_GROUPS = 6;
const MOST_CLASSES = 20;

/** @typedef {{from: string, to: string}} Arc */

/** @type {(arcs: Arc[], tail: keyof Arc, head: keyof Arc) => (start: string) => Set<string>} */
function reacher(arcs, tail, head) {
  const next = Map.groupBy(arcs, (arc) => arc[tail]);
  return (start) => {
    const reached = new Set([start]);
    for (const name of reached) for (const arc of next.get(name) ?? []) reached.add(arc[head]);
    return reached;
  };
}

/** @type {(arcs: Arc[], plan: Schema["OrderPlan"]) => {classes: number, shown: number, picture: SVGElement}[]} */
export function cycles(arcs, plan) {
  const [forward, backward] = [reacher(arcs, "from", "to"), reacher(arcs, "to", "from")];
  const stubs = plan.stubs.toSorted((a, b) => b.cost - a.cost);
  /** @type {Set<string>[]} */
  const groups = [];
  for (const { from } of stubs) {
    if (groups.length < MOST_GROUPS && !groups.some((group) => group.has(from)))
      groups.push(forward(from).intersection(backward(from)));
  }
  return groups
    .filter((group) => group.size > 1)
    .sort((a, b) => b.size - a.size)
    .map((group) => {
      const costliest = stubs.flatMap(({ from, to }) => [from, to]).filter((name) => group.has(name));
      const shown = new Set([...new Set([...costliest, ...group])].slice(0, MOST_CLASSES));
      return {
        classes: group.size,
        shown: shown.size,
        picture: ring(
          plan.order.filter((name) => shown.has(name)),
          arcs,
        ),
      };
    });
}

/** @type {(names: string[], arcs: Arc[]) => SVGElement} */
function ring(names, arcs) {
  const spots = new Map(
    names.map((name, at) => {
      const angle = (2 * Math.PI * (at + 0.5)) / names.length;
      return [name, { at, x: 110 * Math.sin(angle), y: -130 * Math.cos(angle) }];
    }),
  );
  const arrows = arcs.map((arc) => {
    const [from, to] = [spots.get(arc.from), spots.get(arc.to)];
    if (!from || !to || from === to) return null;
    // Bent, so that two opposite arcs stay apart.
    const bend = `${(from.x + to.x) / 3 + (to.y - from.y) / 10},${(from.y + to.y) / 3 + (from.x - to.x) / 10}`;
    return svg("path", {
      class: from.at < to.at ? "stub" : "holds",
      fill: "none",
      "marker-end": "url(#arrow)",
      d: `M${from.x},${from.y} Q${bend} ${to.x},${to.y}`,
    });
  });
  const nodes = [...spots].map(([name, { x, y }]) =>
    svg(
      "g",
      {},
      svg("title", {}, name),
      svg("circle", { cx: x, cy: y, r: 3 }),
      svg(
        "text",
        { x: x * 1.06 + Math.sign(x) * 4, y: y * 1.08 + 4, "text-anchor": x < 0 ? "end" : "start" },
        name.split(".").at(-1)?.slice(0, 22),
      ),
    ),
  );
  const arrow = svg(
    "marker",
    {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 11,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      markerUnits: "userSpaceOnUse",
      orient: "auto",
    },
    svg("path", { d: "M0,0 8,4 0,8" }),
  );
  return svg(
    "svg",
    { class: "chart", viewBox: "-260 -155 520 310", role: "img", "aria-label": names.join(", ") },
    arrow,
    arrows,
    nodes,
  );
}
