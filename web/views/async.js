// Runs and attractors of stochastic networks and of Boolean networks under asynchronous update.
{
  /** @typedef {{step: number, by: string, result: string[], counts?: Record<string, number>}} AsyncStep */
  /** @typedef {CheckedProperty & {decided_as: string, states?: string, steps?: AsyncStep[], ending?: string}} AsyncVerdict */
  /** @typedef {{size: string | null, always: string[], changing: string[]}} AsyncAttractor */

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

  views["async-runs"] = (/** @type {{summary: string, results: AsyncVerdict[]}} */ result, root) =>
    showVerdicts(result, root, {
      grounds: ({ reason, decided_as, states }) =>
        reason ?? `Decided as ${decided_as}${states ? `, on ${states} states` : ""}.`,
      hasRun: ({ steps }) => steps !== undefined,
      showRun: ({ name, steps = [], ending }, into) =>
        into.append(panel(`The run for ${name}`, runTable(steps), html("p", {}, ending))),
    });

  views["async-attractors"] = (
    /** @type {{summary: string, attractors?: AsyncAttractor[], shared?: Record<string, string[]>}} */ result,
    root,
  ) => {
    const { attractors = [], shared } = result;
    const common = new Set(attractors.length > 1 && shared ? Object.values(shared).flat() : []);
    const own = (/** @type {string[]} */ names) => names.filter((name) => !common.has(name)).join(", ");
    const rows = attractors
      .slice(0, mostRows)
      .map(({ size, always, changing }, i) => [String(i + 1), size ?? "", own(always), own(changing)]);
    if (shared && common.size > 0)
      root.append(
        panel(
          "What they share",
          table(
            ["Always on", "Always off", "Changing"],
            [[shared.always, shared.never, shared.changing].map((names) => names.join(", "))],
          ),
        ),
      );
    const title = `${common.size > 0 ? "Where they differ" : "Attractors"}${attractors.length > mostRows ? `, in the first ${mostRows}` : ""}`;
    if (rows.length > 0) root.append(panel(title, table(["Attractor", "States", "Always on", "Changing"], rows)));
    return result.summary;
  };
}
