// Charts against time, for the views of stochastic networks.

/** @typedef {{name: string, values: number[], spread?: number[], hidden?: boolean}} TimeSeries */
/** @typedef {{time: number[], mean: Record<string, number[]>, sd: Record<string, number[]>}} Trajectories */

const seriesColours = [
  colour.blue,
  colour.vermilion,
  colour.green,
  colour.orange,
  colour.purple,
  colour.sky,
  colour.ink,
];
const seriesDashes = ["", "7 3", "2 3"];

/**
 * @param {number} number
 * @returns {string}
 */
function shortNumber(number) {
  return String(Number.isInteger(number) ? number : Number(number.toPrecision(4)));
}

/**
 * Round numbers that cover the range.
 * @param {number} least
 * @param {number} most
 * @param {number} finest the smallest step
 * @returns {number[]}
 */
function axisTicks(least, most, finest) {
  const rough = (most - least || 1) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power, finest);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step - 1e-9) - first, 1);
  return Array.from({ length: count + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {number[]} times
 * @param {TimeSeries[]} series
 * @param {{quantity: string, steps?: boolean, evenly?: boolean, mark?: number}} options `evenly` spaces the times
 *   equally, whatever their values; `mark` is a time to draw a rule at
 * @returns {SVGSVGElement}
 */
function timeChart(times, series, { quantity, steps = false, evenly = false, mark }) {
  const shown = series.filter((one) => !one.hidden);
  let least = 0;
  let most = 0;
  for (const { values, spread } of shown) {
    values.forEach((value, i) => {
      least = Math.min(least, value);
      most = Math.max(most, value + (spread?.[i] ?? 0));
    });
  }
  const levels = axisTicks(least, most, shown.every((one) => one.values.every(Number.isInteger)) ? 1 : 0);
  const moments = evenly ? times : axisTicks(0, times[times.length - 1], 0);
  const left = 34 + Math.max(...levels.map((level) => textWidth(shortNumber(level))));
  const [top, bottom, right] = [14, 274, left + 560];
  /** @param {number} time */
  const x = (time) =>
    left +
    560 * (evenly ? times.indexOf(time) / Math.max(times.length - 1, 1) : time / moments[moments.length - 1]);
  /** @param {number} value */
  const y = (value) =>
    bottom - ((bottom - top) * (Math.max(value, levels[0]) - levels[0])) / (levels[levels.length - 1] - levels[0]);
  /** @param {number[]} values */
  const points = (values) => values.map((value, i) => `${x(times[i]).toFixed(1)},${y(value).toFixed(1)}`);

  const labelled = moments.filter((_, i) => i % Math.ceil(moments.length / 12) === 0);
  const axes = [
    levels.flatMap((level) => [
      svg("line", { x1: left, x2: right, y1: y(level), y2: y(level), stroke: colour.faint }),
      svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, shortNumber(level)),
    ]),
    labelled.map((time) =>
      svg("text", { x: x(time), y: bottom + 18, "text-anchor": "middle" }, shortNumber(time)),
    ),
    svg("path", { d: `M${left},${top}V${bottom}H${right}`, fill: "none", stroke: colour.grey }),
    svg("text", { x: (left + right) / 2, y: bottom + 36, "text-anchor": "middle" }, "time"),
    svg(
      "text",
      { transform: `translate(14,${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
      quantity,
    ),
    mark !== undefined &&
      svg("line", {
        x1: x(mark),
        x2: x(mark),
        y1: top,
        y2: bottom,
        stroke: colour.grey,
        "stroke-dasharray": "3 3",
      }),
  ];
  const lines = shown.map((one, row) => {
    const index = series.indexOf(one);
    const stroke = seriesColours[index % seriesColours.length];
    const dash = seriesDashes[Math.floor(index / seriesColours.length) % seriesDashes.length];
    const pen = { stroke, "stroke-width": 1.8, "stroke-dasharray": dash || undefined, fill: "none" };
    const line = points(one.values).map((point, i) =>
      i > 0 && steps ? `H${point.replace(",", "V")}` : `${i > 0 ? "L" : "M"}${point}`,
    );
    /** @param {number} sign */
    const edge = (sign) => points(one.values.map((value, i) => value + sign * (one.spread?.[i] ?? 0)));
    const legend = top + 6 + 17 * row;
    return svg(
      "g",
      { "data-series": one.name },
      one.spread &&
        svg("polygon", { points: [...edge(1), ...edge(-1).reverse()].join(" "), fill: stroke, opacity: 0.15 }),
      svg("path", { d: line.join(""), ...pen }),
      times.length <= 25 &&
        one.values.map((value, i) => svg("circle", { cx: x(times[i]), cy: y(value), r: 2.5, fill: stroke })),
      svg("line", { x1: right + 16, x2: right + 40, y1: legend, y2: legend, ...pen }),
      svg("text", { x: right + 46, y: legend + 4 }, one.name),
    );
  });
  const width = right + 56 + Math.max(0, ...shown.map((one) => textWidth(one.name)));
  return figure(
    width,
    Math.max(bottom + 44, top + 17 * shown.length + 6),
    `${quantity} against time`,
    ...axes,
    lines,
  );
}

/**
 * A chart with a checkbox for each series.
 * @param {number[]} times
 * @param {TimeSeries[]} series
 * @param {Parameters<typeof timeChart>[2]} options
 * @returns {HTMLElement}
 */
function choosableChart(times, series, options) {
  const holder = html("div", {}, timeChart(times, series, options));
  const boxes = series.map((one) => {
    const change = () => {
      one.hidden = !one.hidden;
      holder.replaceChildren(timeChart(times, series, options));
    };
    return html("label", {}, html("input", { type: "checkbox", checked: !one.hidden, change }), one.name);
  });
  return html("div", {}, holder, series.length > 1 && html("div", { class: "series-choice" }, boxes));
}

/**
 * @param {Trajectories} trajectories
 * @param {number} runs
 * @param {string[]} first the species to show at first; with none, the first few
 * @param {number} [mark]
 * @returns {HTMLElement}
 */
function trajectoryChart({ time, mean, sd }, runs, first, mark) {
  const series = [...new Set([...first, ...Object.keys(mean)])].map((name, i) => ({
    name,
    values: mean[name],
    spread: runs > 1 ? sd[name] : undefined,
    hidden: first.length > 0 ? !first.includes(name) : i >= 14,
  }));
  const quantity = runs > 1 ? "molecules (mean ± sd)" : "molecules";
  return choosableChart(time, series, { quantity, steps: runs === 1, mark });
}

/**
 * @param {number[]} times
 * @param {{name: string, failing_by_time: number[]}[]} rows
 * @returns {HTMLElement}
 */
function failuresAgainstTime(times, rows) {
  const series = rows.map((row, i) => ({ name: row.name, values: row.failing_by_time, hidden: i >= 14 }));
  return panel(
    "Failures against time",
    times.length > 1
      ? choosableChart(times, series, { quantity: "failing cases", evenly: true })
      : html("p", { class: "muted" }, "Give several times, as in --time 1,10,100, to see when the failures stop."),
  );
}

views.ensemble = (/** @type {Trajectories & {runs: number, firings: number, settled: number}} */ result, root) => {
  const facts = `${counted(result.firings, "firing")}; ${result.settled} of ${counted(result.runs, "run")} settled.`;
  root.append(
    panel("Trajectories", trajectoryChart(result, result.runs, []), html("p", { class: "muted" }, facts)),
  );
  return `${counted(result.runs, "run")} to time ${shortNumber(result.time[result.time.length - 1])}`;
};
