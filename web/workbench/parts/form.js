// A form for any command, made from its table of options.

/** @typedef {{element: HTMLElement, get: () => true | string | string[] | undefined, set: (value?: true | string | string[]) => void}} Field */

/**
 * The options that stand in view, with their labels, by command. One that a kind of model lacks is left out.
 * @type {Record<string, Record<string, string>>}
 */
const featuredOptions = {
  why: { operands: "Why is this so?", at: "At step", time: "At time", "long-run": "In the long run" },
  slice: { mark: "What led to", at: "At step", time: "At time" },
  check: { property: "Property", process: "Process" },
  screen: {
    target: "Target",
    knockouts: "Knock-outs at once",
    "long-run": "In the long run",
    sweep: "Vary",
    measure: "Measure",
  },
  test: { cases: "Table", process: "Process", purpose: "Purpose" },
  repair: { cases: "Table", property: "Property" },
};

/** These are offered as downloads of a result. */
const downloadOptions = ["json", "csv", "html", "dot", "svg", "junit"];

/**
 * @param {string[]} items
 * @returns {HTMLDataListElement}
 */
function suggestionList(items) {
  return html(
    "datalist",
    { id: `list-${crypto.randomUUID()}` },
    items.slice(0, 1000).map((value) => html("option", { value })),
  );
}

/**
 * @param {OptionRow} row
 * @returns {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement}
 */
function controlFor({ type, value, choices, range, default: usual }) {
  if (type === "switch") return html("input", { type: "checkbox" });
  if (type === "choice")
    return html(
      "select",
      {},
      ["", ...choices].map((word) => html("option", { value: word }, word || "default")),
    );
  const placeholder =
    usual ??
    (type === "count" ? "" : /^[A-Z[\]-]+$/.test(value) ? value.toLowerCase().replaceAll("-", " ") : value);
  if (type === "count") return html("input", { type: "number", min: range?.[0], placeholder });
  // An option that is repeated takes a line for each value, unless commas or its own hints serve better.
  const hasLines = type === "texts" && !/,|FILE/.test(value);
  if (!hasLines)
    return html("input", {
      placeholder,
      spellcheck: "false",
      autocomplete: "off",
      class: type === "number" && "short",
    });
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    area.form?.requestSubmit();
  };
  /** @type {HTMLTextAreaElement} */
  const area = html("textarea", { rows: 1, placeholder, spellcheck: "false", keydown });
  return area;
}

/**
 * @param {Session} session
 * @param {OptionRow} row
 * @param {string} label
 * @returns {Field}
 */
function fieldFor(session, row, label) {
  const control = controlFor(row);
  const box = /** @type {HTMLInputElement} */ (control);
  const isSwitch = row.type === "switch";
  control.name = row.id;
  const help =
    row.help + (control instanceof HTMLTextAreaElement ? ". Shift+Enter starts a line for another." : "");
  const element = html(
    "div",
    { class: `field field-${row.type}`, title: help },
    html("label", {}, isSwitch ? [control, ` ${label}`] : [`${label} `, control]),
  );
  const readsFile = /FILE|OTHER|MORE/.test(row.value) && !row.names_output_file;
  if (
    control instanceof HTMLInputElement &&
    (readsFile || /a,b|FACT|ASSERTION|EXPRESSION|PROCESS/.test(row.value))
  ) {
    const list = suggestionList([]);
    control.setAttribute("list", list.id);
    const nearby = () =>
      session.folder.examples.files
        .map(({ path }) => path)
        .filter((path) => session.path.startsWith(folderOf(path)));
    const items = () =>
      readsFile ? [...new Set([...nearby(), ...session.folder.paths()])] : session.names.map(quotedName);
    control.addEventListener("focus", () => list.replaceChildren(...suggestionList(items()).children));
    element.append(list);
  }
  if (readsFile)
    element.append(
      uploadButton("Upload…", session.folder, ([path]) => {
        control.value = path;
      }),
    );
  // Such an option has a meaning of its own when it is given without a value.
  const bare = row.value.startsWith("[") ? html("input", { type: "checkbox" }) : null;
  fill(element, {}, [bare && html("label", {}, bare, " with no value"), html("small", { class: "muted" }, help)]);
  return {
    element,
    get() {
      if (isSwitch) return box.checked || undefined;
      const lines = control.value
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
      return lines.length > 1 ? lines : (lines[0] ?? (bare?.checked || undefined));
    },
    set(value) {
      if (bare || isSwitch) (bare ?? box).checked = value === true;
      if (!isSwitch) control.value = value === true ? "" : [value ?? []].flat().join("\n");
    },
  };
}

class CommandForm {
  /**
   * @param {Session} session
   * @param {string} command
   * @param {Record<string, string>} featured the label of each option that is always in view; "operands" is one too
   * @param {Child[]} buttons
   */
  constructor(session, command, featured, buttons) {
    this.command = command;
    const rows = session.commands.optionsOf(command);
    const operands = session.commands.entriesOf(command).find((entry) => entry.operands)?.operands;
    const help = operands === "FACT" ? "A name, or !name for its absence" : "The other file";
    if (operands)
      rows.set("operands", {
        id: "operands",
        flag: "",
        type: operands === "MORE" ? "texts" : "text",
        value: operands,
        help,
        default: null,
        choices: [],
        names_output_file: false,
      });
    const inWords = (/** @type {string} */ id) => id[0].toUpperCase() + id.slice(1).replaceAll("-", " ");
    const offered = [...rows.values()].filter(({ id }) => !downloadOptions.includes(id));
    /** @type {Map<string, Field>} */
    this.fields = new Map(
      offered.map((row) => [
        row.id,
        fieldFor(
          session,
          row,
          featured[row.id] || inWords(row.id === "operands" ? row.value.toLowerCase() : row.id),
        ),
      ]),
    );
    const elementsOf = (/** @type {string[]} */ ids) => ids.map((id) => this.fields.get(id)?.element);
    this.others = [...this.fields.keys()].filter((id) => !(id in featured));
    this.more = html("div", { class: "more-options", hidden: true }, elementsOf(this.others));
    this.toggle = button("All options", () => this.unfold(this.more.hidden), {
      class: "link",
      "aria-expanded": "false",
    });
    this.element = html(
      "form",
      { class: "command-form" },
      html("div", { class: "featured" }, elementsOf(Object.keys(featured)), buttons, this.toggle),
      this.more,
    );
  }

  /** @param {string[]} ids of options that something else sets */
  leaveOut(ids) {
    for (const id of ids) {
      this.fields.get(id)?.element.remove();
      this.fields.delete(id);
    }
  }

  /** @param {boolean} isOpen */
  unfold(isOpen) {
    this.more.hidden = !isOpen;
    this.toggle.setAttribute("aria-expanded", String(isOpen));
  }

  /** @returns {Question} */
  get question() {
    const given = [...this.fields]
      .map(([id, field]) => [id, field.get()])
      .filter(([, value]) => value !== undefined);
    const { operands = [], ...options } = Object.fromEntries(given);
    return { command: this.command, operands: [operands].flat(), options };
  }

  /** @param {Question} question */
  set question({ operands, options = {} }) {
    for (const [id, field] of this.fields) field.set(id === "operands" ? operands : options[id]);
  }
}
