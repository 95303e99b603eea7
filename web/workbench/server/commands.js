// The worker's tables of commands and options, and a request in the words of the shell and of Python.

/**
 * @typedef {{id: string, flag: string, type: string, value: string, help: string, default: string | null,
 *   choices: string[], range?: number[], names_output_file: boolean, required?: boolean, same_as?: string}} OptionRow
 */
/** @typedef {{name: string, kind: string, summary: string, operands: string, options: OptionRow[]}} CommandEntry */
/** @typedef {Record<string, true | string | string[]>} OptionValues */
/** @typedef {{command: string, operands?: string[], options?: OptionValues}} Question */

class CommandTable {
  /** @param {CommandEntry[]} entries those for one kind of model */
  constructor(entries) {
    this.entries = entries;
    this.names = [...new Set(entries.map((entry) => entry.name))];
  }

  /**
   * Entries that share a name are one command to the user, and the worker tells which of them a request means.
   * @param {string} command
   * @returns {CommandEntry[]}
   */
  entriesOf(command) {
    return this.entries.filter((entry) => entry.name === command);
  }

  /**
   * @param {string} command
   * @returns {Map<string, OptionRow>} by id
   */
  optionsOf(command) {
    const rows = this.entriesOf(command)
      .flatMap((entry) => entry.options)
      .filter((row) => !row.same_as);
    return new Map(rows.filter((row) => row === rows.find(({ id }) => id === row.id)).map((row) => [row.id, row]));
  }

  /**
   * @param {string} command
   * @returns {string[]} the ids of the options without which it does nothing
   */
  requiredOf(command) {
    return [...this.optionsOf(command).values()].filter((row) => row.required).map((row) => row.id);
  }

  /**
   * @param {string} command
   * @param {string} id
   * @returns {boolean} whether it has this option whichever entry answers
   */
  alwaysOffers(command, id) {
    return this.entriesOf(command).every(({ options }) => options.some((option) => option.id === id));
  }

  /**
   * @param {string} path
   * @param {Question} question
   * @returns {string}
   */
  shellLine(path, { command, operands = [], options = {} }) {
    const quoted = (/** @type {string} */ word) =>
      /^[\w=,./+:@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
    const flags = Object.entries(options).flatMap(([id, value]) => {
      const flag = this.optionsOf(command).get(id)?.flag ?? `--${id}`;
      return value === true ? [flag] : [value].flat().flatMap((one) => [flag, one]);
    });
    return ["microtome", command, path.startsWith("-") ? `./${path}` : path, ...operands, ...flags]
      .map(quoted)
      .join(" ");
  }

  /**
   * @param {string} path
   * @param {Question} question
   * @returns {string}
   */
  pythonLine(path, { command, operands = [], options = {} }) {
    const reserved = "as assert async class for from global if in is not or pass with".split(" ");
    const literal = (/** @type {string} */ text) =>
      /^(0|[1-9]\d*)(\.\d*[1-9])?$/.test(text) ? text : JSON.stringify(text);
    const keywords = Object.entries(options).map(([id, value]) => {
      const items = value === true ? ["True"] : [value].flat().map(literal);
      return `${id.replaceAll("-", "_")}${reserved.includes(id) ? "_" : ""}=${items.length === 1 ? items[0] : `[${items.join(", ")}]`}`;
    });
    const parts = [...operands.map((operand) => JSON.stringify(operand)), ...keywords];
    return `microtome.load(${JSON.stringify(path)}).${command}(${parts.join(", ")})`;
  }
}

/**
 * @param {string} name
 * @returns {string} as an option takes it
 */
function quotedName(name) {
  return /^\w+$/.test(name) ? name : `"${name}"`;
}
