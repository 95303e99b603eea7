// A tab in which the user fills in a command's form, and reads its answer.

/**
 * @typedef {object} Tab
 * @property {HTMLElement} element
 * @property {(question: Question) => void} [ask] puts a question into the tab's form, and asks it
 */

/** @type {Record<string, string>} */
const submitLabels = {
  why: "Explain",
  slice: "Slice",
  check: "Check",
  screen: "Run the screen",
  test: "Test",
  repair: "Find repairs",
};

/**
 * @param {Session} session
 * @param {string} command
 * @returns {Record<string, string>} for a command that has no list of its own, what it needs and its first options
 */
function featuredOf(session, command) {
  const { commands } = session;
  const general = [...downloadOptions, "output", "format", "threads", "time-limit", "memory-limit"];
  const own = [...commands.optionsOf(command).keys()].filter((id) => !general.includes(id));
  const ids = ["operands", ...commands.requiredOf(command), ...own.slice(0, 3)];
  return featuredOptions[command] ?? Object.fromEntries(ids.map((id) => [id, ""]));
}

/** @implements {Tab} */
class QuestionTab {
  /**
   * @param {Bench} bench
   * @param {Record<string, string>} commands what to call each in the list to choose from
   * @param {string} advice what to say until there is an answer
   */
  constructor(bench, commands, advice) {
    this.session = bench.session;
    this.answer = new Answer(bench);
    const offered = Object.entries(commands).filter(([name]) => this.session.commands.names.includes(name));
    const change = () => this.choose(this.list.value);
    this.list = html(
      "select",
      { "aria-label": "Command", hidden: offered.length === 1, change },
      offered.map(([value, text]) => html("option", { value }, text)),
    );
    this.advice = html("p", { class: "muted advice" }, advice);
    this.holder = html("div", { class: "ask" }, this.list);
    this.element = html("div", { class: "tab" }, this.holder, this.advice, this.answer.element);
    this.form = this.formFor(this.list.value);
    this.holder.append(this.form.element);
  }

  /**
   * @param {string} command
   * @returns {CommandForm}
   */
  formFor(command) {
    const form = new CommandForm(this.session, command, featuredOf(this.session, command), [
      html("button", { class: "primary" }, submitLabels[command] ?? "Run"),
    ]);
    form.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    return form;
  }

  /**
   * What the two commands have in view, such as the table, is carried over.
   * @param {string} command
   */
  choose(command) {
    if (command === this.form.command) return;
    const old = this.form;
    this.list.value = command;
    this.form = this.formFor(command);
    const kept = Object.entries(old.question.options ?? {}).filter(([id]) => !this.form.others.includes(id));
    this.form.question = { command, options: Object.fromEntries(kept) };
    old.element.replaceWith(this.form.element);
  }

  submit() {
    this.advice.remove();
    this.form.unfold(false);
    // An option that is folded away still shapes the answer, so it is named.
    const given = Object.entries(this.form.question.options ?? {}).filter(([id]) => this.form.others.includes(id));
    const texts = given.map(([id, value]) => (value === true ? id : `${id} ${value}`));
    this.form.toggle.textContent = given.length > 0 ? `All options (${texts.join("; ")})` : "All options";
    this.answer.ask(this.form.question);
  }

  /** @param {Question} question */
  prepare(question) {
    this.choose(question.command);
    this.form.question = question;
  }

  /** @param {Question} question */
  ask(question) {
    this.prepare(question);
    this.submit();
    this.answer.clear();
  }
}
