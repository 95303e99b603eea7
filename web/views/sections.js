// Answers that a notation gives in its own words, as sentences, tables, runs and drawings.
{
  /** @typedef {{title: string, box: number[], shapes: {tag: "g", attributes: Attributes, text: string}[]}} Drawing */
  /** @typedef {{step: number, by: string, state: string, time?: string}} ToldStep */
  /** @typedef {{title: string, explanation?: string, headings: string[], rows: string[][], steps?: ToldStep[],
   *   repetition: string, listing?: string, drawing?: Drawing}} Section */

  const mostRows = 2000;

  /**
   * @param {Drawing} drawing
   * @param {string} description
   * @returns {HTMLElement}
   */
  const picture = ({ title, box: [x, y, width, height], shapes }, description) => {
    const parts = shapes.map(({ tag, attributes, text }) => svg(tag, attributes, text));
    const whole = figure(
      width,
      height,
      title || description,
      svg("g", { transform: `translate(${-x} ${-y})` }, parts),
    );
    // A wide drawing shrinks to fit, but not so far that its text cannot be read.
    whole.style.minWidth = `${width * 0.7}px`;
    return html("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": description }, whole);
  };

  /**
   * @param {string[]} headings
   * @param {string[][]} rows
   * @returns {Child[]}
   */
  const longTable = (headings, rows) => {
    const grid = table(headings, rows.slice(0, mostRows));
    if (headings.length === 0) grid.deleteTHead();
    return [
      grid,
      rows.length > mostRows &&
        html("p", { class: "muted" }, `${counted(rows.length - mostRows, "more row")} are left out.`),
    ];
  };

  /**
   * @param {ToldStep[]} steps
   * @returns {Child[]}
   */
  const stepTable = (steps) => {
    const isTimed = steps[0].time !== undefined;
    return longTable(
      ["Step", ...(isTimed ? ["Time"] : []), "What happens", "Then"],
      steps.map(({ step, time = "", by, state }) => [String(step), ...(isTimed ? [time] : []), by, state]),
    );
  };

  /**
   * @param {Section} section
   * @param {string} otherTitle for a section that has none
   * @returns {HTMLElement}
   */
  const sectionPanel = ({ title, explanation, headings, rows, steps, repetition, listing, drawing }, otherTitle) =>
    panel(
      title || drawing?.title || otherTitle,
      // A drawing's legend repeats the explanation.
      drawing ? picture(drawing, title || otherTitle) : explanation && html("p", {}, explanation),
      rows.length > 0 && longTable(headings, rows),
      steps && stepTable(steps),
      repetition && html("p", {}, repetition),
      listing && html("pre", { class: "listing" }, listing),
    );

  const hasBody = (/** @type {Section} */ { rows, steps, listing, drawing }) =>
    rows.length > 0 || Boolean(steps || listing || drawing);

  /**
   * @param {Section[]} sections
   * @param {HTMLElement} root
   */
  const showSections = (sections, root) => {
    for (const section of sections) {
      if (hasBody(section) || section.title)
        root.append(sectionPanel(section, section.steps ? "The run" : "Details"));
      else if (section.explanation) root.append(html("p", {}, section.explanation));
    }
  };

  views.sections = (/** @type {{summary: string, sections: Section[]}} */ result, root) => {
    showSections(result.sections, root);
    return result.summary;
  };

  views.explained = (
    /** @type {{summary: string, preface?: string, results: (CheckedProperty & Section & {states?: string})[], sections: Section[]}} */ result,
    root,
  ) => {
    const headline = showVerdicts(result, root, {
      grounds: ({ reason, explanation, states }) =>
        reason ?? explanation ?? (states && `Decided on ${states} states.`),
      hasRun: hasBody,
      showRun: (property, into) => into.append(sectionPanel(property, property.name)),
    });
    showSections(result.sections, root);
    return headline;
  };
}
