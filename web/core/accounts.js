// The ways of telling a cause or a run that several views share.

/** @typedef {{text: {label: string, line: string}[]}} Worded */
/** @typedef {{step: number, by: string, result?: string[], counts?: Record<string, number>, values?: Record<string, number | string>}} AsyncStep */

/**
 * @param {Worded} worded
 * @returns {HTMLElement}
 */
function wording({ text }) {
  return html(
    "dl",
    { class: "mechanism" },
    text.flatMap(({ label, line }) => [
      html("dt", {}, label),
      html("dd", {}, line.replaceAll(" -> ", " → ").replaceAll(" -| ", " ⊣ ")),
    ]),
  );
}

/**
 * A row for each step, in which what has changed stands out.
 * @param {AsyncStep[]} steps
 * @returns {Child[]}
 */
function runTable(steps) {
  const mostRows = 2000;
  const shown = steps.length > mostRows ? [...steps.slice(0, mostRows - 1), ...steps.slice(-1)] : steps;
  const valuesAt = (/** @type {number} */ step) => steps[step].counts ?? steps[step].values ?? {};
  const names = Object.keys(valuesAt(0));
  const rows = shown.map(({ step, by, result = [], values }) => {
    const cell = (/** @type {string} */ name) => {
      const changed = step > 0 && valuesAt(step - 1)[name] !== valuesAt(step)[name];
      return html(
        changed ? "strong" : "span",
        { class: changed ? undefined : "muted" },
        String(valuesAt(step)[name]),
      );
    };
    return [
      String(step),
      values ? by : html("code", {}, by),
      ...(names.length > 0 ? names.map(cell) : [result.join(", ")]),
    ];
  });
  return [
    table(["Step", steps[0].values ? "What happens" : "By", ...(names.length > 0 ? names : ["On"])], rows),
    shown !== steps &&
      html(
        "p",
        { class: "muted" },
        `${counted(steps.length - shown.length, "step")} before the last are left out.`,
      ),
  ];
}
