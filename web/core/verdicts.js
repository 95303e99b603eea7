// The table of verdicts that `check` shows for every kind of model.

/**
 * @typedef {object} CheckedProperty
 * @property {string} name
 * @property {string} verdict
 * @property {number | null} line
 * @property {string} [formula]
 * @property {string} [reason] the limit that left it unknown
 * @property {string[]} [warnings]
 */

/**
 * Lists the verdicts, with the run of the chosen one below them. Returns the page's headline.
 * @template {CheckedProperty} Property
 * @param {{summary: string, preface?: string, results: Property[]}} result
 * @param {HTMLElement} root
 * @param {object} kind what only one kind of model can say
 * @param {(property: Property) => string | undefined} kind.grounds how the verdict was reached
 * @param {(property: Property) => boolean} kind.hasRun
 * @param {(property: Property, into: HTMLElement) => void} kind.showRun
 * @returns {string}
 */
function showVerdicts({ summary, preface, results }, root, { grounds, hasRun, showRun }) {
  const detail = html("div", { class: "witness" });
  /** @type {HTMLButtonElement[]} */
  const buttons = [];
  /** @param {Property} property */
  const runButton = (property) => {
    const button = html(
      "button",
      { type: "button", "aria-label": `Show the run for ${property.name}` },
      "Show run",
    );
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      detail.replaceChildren();
      showRun(property, detail);
    });
    buttons.push(button);
    return button;
  };
  const rows = results.map((property) => {
    const { name, verdict, line, formula, reason, warnings = [] } = property;
    const tone = { holds: "pass", unknown: "undecided", computed: "computed" }[verdict] ?? "fail";
    return [
      html("span", { class: `badge badge-${tone}` }, verdict),
      [
        html("div", {}, name),
        formula !== undefined && formula !== name && html("code", { class: "muted" }, formula),
      ],
      line ? String(line) : "",
      [
        grounds(property) || reason,
        ...warnings.map((warning) => html("div", {}, html("strong", {}, "Warning: "), warning)),
      ],
      hasRun(property) && runButton(property),
    ];
  });
  const lineHeading = results.some(({ line }) => line) ? "Line" : "";
  const hasGrounds = results.some((one) => grounds(one) || one.reason || one.warnings?.length);
  const headings = ["Verdict", "Property", lineHeading, hasGrounds ? "Grounds" : "", ""];
  const verdicts = html("div", { class: "verdicts" }, table(headings, rows));
  root.append(panel("Verdicts", preface && html("p", {}, preface), verdicts), detail);
  buttons[0]?.click();
  return results.length === 1 && !preface ? `${results[0].name}: ${results[0].verdict}` : summary;
}
