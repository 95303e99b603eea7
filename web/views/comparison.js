// The results of `compare` on reaction systems.

/**
 * @typedef {{summary: string, differences: {entity: string, first: number, levels: number[], steps: number}[],
 *   runs: {title: string, why?: object}[]}} DivergenceJson
 */

views.divergence = (/** @type {DivergenceJson} */ { summary, differences, runs }, root) => {
  const state = (/** @type {number} */ level) => ["absent", "present"][level] ?? `level ${level}`;
  const rows = differences.map(({ entity, first, levels, steps }) => [
    entity,
    String(first),
    ...levels.map(state),
    String(steps),
  ]);
  const headings = ["Entity", "From step", ...runs.map(({ title }) => title), "Steps that differ"];
  root.append(panel("Differences", rows.length > 0 ? table(headings, rows) : "None."));
  for (const { title, why } of runs.filter((run) => run.why)) {
    const heading = html("h2");
    root.append(heading);
    heading.append(`${title}: ${views.explanation(why, root)}`);
  }
  return summary;
};

views.bisimilarity = (
  /** @type {{summary: string, formula: string | null, run_of?: string, steps?: StepJson[]}} */ result,
  root,
) => {
  if (result.formula)
    root.append(panel("A formula that holds of the first alone", html("code", {}, result.formula)));
  const rows = result.steps?.map(({ step, result, context }) => [
    String(step),
    result.join(", "),
    context.join(", "),
  ]);
  if (rows) root.append(panel(`A run of ${result.run_of} alone`, table(["Step", "Result", "Context"], rows)));
  return result.summary;
};
