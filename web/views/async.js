// Runs and attractors of stochastic networks and of Boolean networks under asynchronous update.
{
  /** @typedef {{step: number, by: string, result: string[], counts?: Record<string, number>}} AsyncStep */
  /**
   * @typedef {{name: string, verdict: string, decided_as: string, reason?: string, states?: string,
   *   steps?: AsyncStep[], ending?: string}} AsyncVerdict
   */
  /** @typedef {{size: string, always: string[], changing: string[]}} AsyncAttractor */

  const mostRows = 2000;

  /** @type {(steps: AsyncStep[]) => Child[]} */
  const runTable = (steps) => {
    const shown = steps.length > mostRows ? [...steps.slice(0, mostRows - 1), ...steps.slice(-1)] : steps;
    const species = Object.keys(steps[0].counts ?? {});
    const rows = shown.map(({ step, by, result, counts }) => {
      const cell = (/** @type {string} */ name) => {
        const changed = step > 0 && steps[step - 1].counts?.[name] !== counts?.[name];
        return html(changed ? "strong" : "span", { class: changed ? undefined : "muted" }, String(counts?.[name]));
      };
      return [String(step), html("code", {}, by), ...(counts ? species.map(cell) : [result.join(", ")])];
    });
    return [
      table(["Step", "By", ...(species.length > 0 ? species : ["On"])], rows),
      shown !== steps &&
        html(
          "p",
          { class: "muted" },
          `${counted(steps.length - shown.length, "step")} before the last are left out.`,
        ),
    ];
  };

  views["async-runs"] = (/** @type {{results: AsyncVerdict[]}} */ { results }, root) => {
    const rows = results.map(({ name, verdict, decided_as, reason, states }) => [
      html("span", { class: `assertion-verdict ${verdict}` }, verdict),
      html("code", {}, name),
      html("code", {}, decided_as),
      reason ?? states ?? "",
    ]);
    root.append(panel("Verdicts", table(["Verdict", "Property", "Decided as", "States"], rows)));
    for (const { name, steps, ending } of results)
      if (steps) root.append(panel(name, runTable(steps), html("p", {}, ending)));
    return `${results.filter(({ verdict }) => verdict === "holds").length} of ${counted(results.length, "property", "properties")} proved`;
  };

  views["async-attractors"] = (/** @type {{summary: string, attractors: AsyncAttractor[]}} */ result, root) => {
    const rows = result.attractors.map(({ size, always, changing }) => [
      size,
      always.join(", "),
      changing.join(", "),
    ]);
    root.append(panel("Attractors", table(["States", "Always on", "Changing"], rows)));
    return result.summary;
  };
}
