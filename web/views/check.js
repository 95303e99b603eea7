// The result of `check` on a reaction system: every verdict, and for the chosen one its witness and why it happened.

/**
 * @typedef {object} CheckedProperty
 * @property {string} name
 * @property {string} verdict
 * @property {string} formula
 * @property {string} summary
 * @property {string[]} warnings
 * @property {string | null} [replay]
 * @property {number | null} [loop_start]
 * @property {{step: number, result: string[], context: string[]}[]} [steps]
 * @property {object} [why]
 */

/** @param {CheckedProperty} property */
function witnessTable({ steps = [], loop_start: loopStart }) {
  const rows = steps.map(({ step, result, context }) => [
    step === loopStart ? `${step} (the loop starts)` : String(step),
    context.join(", "),
    result.join(", "),
  ]);
  return html("div", { class: "witness-steps" }, table(["Step", "Context", "Result"], rows));
}

/**
 * @param {CheckedProperty} property
 * @param {HTMLElement} root
 */
function showWitness(property, root) {
  const replay = property.replay ? html("p", {}, "Replay: ", html("code", {}, property.replay)) : null;
  const steps = html("details", { open: !property.why }, html("summary", {}, "Steps"), witnessTable(property));
  root.replaceChildren(panel(`The run for ${property.name}`, html("div", {}, replay, steps)));
  if (!property.why) return;
  const why = html("div", { class: "witness" });
  root.append(why);
  const start = property.loop_start ?? null;
  const loop = start === null ? undefined : { start, end: (property.steps?.length ?? 1) - 1 };
  why.before(html("h2", {}, views.explanation({ ...property.why, loop }, why)));
}

views.check = (/** @type {{results: CheckedProperty[]}} */ { results }, root) => {
  const detail = html("div", { class: "witness" });
  /** @type {HTMLButtonElement[]} */
  const buttons = [];
  const rows = results.map((property) => {
    const button = html(
      "button",
      { type: "button", "aria-label": `Show the run for ${property.name}` },
      "Show run",
    );
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      showWitness(property, detail);
    });
    if (property.steps) buttons.push(button);
    const tone = { holds: "pass", unknown: "undecided" }[property.verdict] ?? "fail";
    return [
      property.name,
      html("span", { class: `badge badge-${tone}` }, property.verdict),
      html("code", {}, property.formula),
      [
        property.summary,
        ...property.warnings.map((warning) => html("div", {}, html("strong", {}, "Warning: "), warning)),
      ],
      property.steps && button,
    ];
  });
  root.append(
    panel(
      "Properties",
      html("div", { class: "verdicts" }, table(["Name", "Verdict", "Formula", "Grounds", ""], rows)),
    ),
    detail,
  );
  buttons[0]?.click();

  if (results.length === 1) return `${results[0].name}: ${results[0].verdict}`;
  const holding = results.filter((property) => property.verdict === "holds").length;
  return `${holding} of ${results.length} properties ${holding === 1 ? "holds" : "hold"}`;
};
