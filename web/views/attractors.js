// The attractors of a model, side by side: a row for each entity and a column for each state.

/** @typedef {{length: number, states: string[][], basin: number | null}} AttractorJson */

views.attractors = (
  /** @type {{attractors: AttractorJson[], complete: boolean}} */ { attractors, complete },
  root,
) => {
  const [mostAttractors, mostStates, size, top] = [60, 40, 15, 34];
  const shown = attractors.slice(0, mostAttractors);
  const names = [...new Set(shown.flatMap(({ states }) => states.flat()))].sort();
  let x = 12 + Math.max(40, ...names.map((name) => textWidth(name, 11)));
  const labels = names.map((name, row) =>
    svg("text", { x: x - 6, y: top + row * size + 11, "text-anchor": "end", "font-size": 11 }, name),
  );
  if (shown[0]?.basin)
    labels.push(
      svg("text", { x: x - 6, y: 27, "text-anchor": "end", "font-size": 11, fill: colour.grey }, "basin"),
    );
  const total = attractors.reduce((sum, { basin }) => sum + (basin ?? 0), 0);

  const groups = shown.map(({ states, basin }, number) => {
    const columns = states.slice(0, mostStates).map((state) => new Set(state));
    const cells = columns.flatMap((state, column) =>
      names.map((name, row) =>
        svg("rect", {
          x: column * size,
          y: top + row * size,
          width: size - 1,
          height: size - 1,
          fill: state.has(name) ? colour.blue : colour.faint,
        }),
      ),
    );
    const share =
      basin &&
      svg(
        "text",
        { y: 27, "font-size": 10, fill: colour.grey },
        `${Number(((100 * basin) / total).toPrecision(2))}%`,
      );
    const title =
      states.length > mostStates
        ? `${number + 1}: the first ${mostStates} of ${states.length} states`
        : String(number + 1);
    const group = svg(
      "g",
      { class: "attractor", transform: `translate(${x} 0)` },
      svg("text", { y: 13, "font-weight": "bold" }, title),
      share || null,
      cells,
    );
    x += Math.max(columns.length * size + 12, basin ? 38 : 0);
    return group;
  });
  const picture = figure(x, top + names.length * size + 4, "Attractors", labels, groups);
  const note = attractors.length > shown.length ? ` These are the first ${shown.length}.` : "";
  root.append(
    panel(
      "Attractors",
      html("p", { class: "muted" }, `Blue is present. A cycle runs from left to right.${note}`),
      picture,
    ),
  );
  return counted(attractors.length, "attractor") + (complete ? "" : " so far; the search is incomplete");
};
