// The place of one question's answer, which knows whether that answer still fits the model.

/** @typedef {{file: string, files: Record<string, string>}} ModelTexts */
/** @typedef {{question: Question, model: ModelTexts, reply: Reply, result: any, version: number, conditions: Conditions}} Answered */

class Answer {
  /** An answer that took less than this follows each change of the model. A slower one waits to be asked. */
  static quickSeconds = 2;

  /**
   * @param {Bench} bench
   * @param {object} manner
   * @param {boolean} [manner.isLive] whether it follows each change, as long as it finishes within its limits
   * @param {(result: any, root: HTMLElement) => string} [manner.render] in place of the result's own view
   */
  constructor(bench, { isLive = false, render } = {}) {
    this.bench = bench;
    this.session = bench.session;
    this.isLive = isLive;
    this.render = render;
    this.lane = new Lane(true);
    this.downloads = new Lane(true);
    /** Whether it stays as it is when only the conditions change. */
    this.ignoresConditions = false;
    /** @type {Question | null} the last one asked, without the conditions */
    this.question = null;
    this.askedVersion = -1;
    this.startTime = 0;
    this.seconds = 0;
    /** @type {Answered | null} what is on show */
    this.shown = null;
    /** @type {Spotlight | null} */
    this.spotlight = null;
    this.headline = html("h2", { "aria-live": "polite" });
    this.meter = html("progress");
    this.count = html("span", { class: "muted" });
    this.progress = html(
      "div",
      { class: "progress actions", hidden: true },
      this.meter,
      this.count,
      button("Cancel", () => this.lane.cancel()),
    );
    this.tools = html(
      "div",
      { class: "actions", hidden: true },
      menuButton("Copy", () => copyActions(this)),
      menuButton("Download", () => downloadActions(this)),
    );
    this.staleness = html(
      "p",
      { class: "notice notice-warning", hidden: true },
      "This answer is from before the last change. ",
      button("Ask again", () => this.question && this.ask(this.question)),
    );
    this.failure = html("div", { role: "alert" });
    this.notices = html("div", { class: "notices" });
    this.body = html("div", { class: "answer-body" });
    this.element = html(
      "section",
      { class: "answer" },
      html("div", { class: "answer-bar" }, this.headline, this.progress, this.tools),
      this.staleness,
      this.failure,
      this.notices,
      this.body,
    );
    const speak = () => {
      bench.speaker = this;
    };
    for (const type of ["click", "input", "focusin"]) this.element.addEventListener(type, speak, true);
    bench.answers.push(this);
  }

  get isInView() {
    return this.element.offsetParent !== null;
  }

  get isCurrent() {
    return this.shown?.version === this.session.version;
  }

  markAge() {
    const isOld = this.shown !== null && !this.isCurrent;
    this.element.classList.toggle("outdated", isOld);
    // Fading a large figure takes longer than a quick answer does.
    const fade = () => this.element.classList.toggle("faded", this.element.matches(".outdated"));
    if (isOld) setTimeout(fade, 250);
    else fade();
    this.staleness.hidden =
      !isOld || this.lane.current !== null || !this.session.isSound || this.failure.hasChildNodes();
  }

  /** Asks again if the model has changed, and that costs little. */
  follow() {
    const seconds = Math.max(this.seconds, this.lane.current ? (performance.now() - this.startTime) / 1000 : 0);
    const isDue = this.askedVersion !== this.session.version && this.isInView && this.session.isSound;
    const { shown, session } = this;
    const isKept = this.ignoresConditions && shown?.model.files[session.path] === session.text;
    const wasCutShort = this.shown?.reply.complete === false;
    if (this.question && isDue && !isKept && ((this.isLive && !wasCutShort) || seconds < Answer.quickSeconds))
      this.ask(this.question);
    this.markAge();
  }

  /**
   * @param {Question} question
   * @param {ModelTexts} [other] a model to ask about in place of the open one
   * @returns {Promise<Reply | null>} null if a newer question has taken its place
   */
  async ask(question, other) {
    const { session } = this;
    const { version, commands, conditions } = session;
    const model = other ?? { file: session.path, files: session.files() };
    const asked = underConditions(question, session);
    const hasPage = commands.alwaysOffers(asked.command, "html") && !asked.options?.shard;
    this.question = question;
    this.askedVersion = version;
    this.startTime = performance.now();
    // After slow work, the other forms come along at once, so that a download need not repeat it.
    const message = {
      ...asked,
      ...model,
      forms: hasPage ? ["html"] : ["json", "text"],
      spare: { csv: 1, text: 1, json: 1 },
      spelling: "label",
      labels: featuredOptions[asked.command],
    };
    const pending = this.lane.ask(message, (progress) => this.showProgress(progress));
    this.showProgress(null);
    const reply = await pending;
    if (!reply) return null;
    this.seconds = (performance.now() - this.startTime) / 1000;
    Object.assign(session.filesRead, reply.files);
    this.progress.hidden = true;
    this.element.removeAttribute("aria-busy");
    if (reply.error) this.showFailure(reply.error, reply.status);
    else
      this.show({
        question: asked,
        model,
        reply,
        result: reply.html ? resultInPage(reply.html) : reply.json,
        version,
        conditions,
      });
    this.markAge();
    this.element.dispatchEvent(new Event("answered", { bubbles: true }));
    return reply;
  }

  /** @param {Progress | null} progress */
  showProgress(progress) {
    this.progress.hidden = false;
    this.element.setAttribute("aria-busy", "true");
    if (progress?.total) this.meter.value = progress.done / progress.total;
    else this.meter.removeAttribute("value");
    const numbers = [progress?.done, progress?.total].flatMap((number) => number?.toLocaleString("en") ?? []);
    const isWaiting = !this.lane.current?.isSent;
    this.count.textContent = progress
      ? `${numbers.join(" of ")} ${progress.unit}`
      : isWaiting
        ? "Waiting for the work of other tabs…"
        : "Working…";
    this.markAge();
  }

  /**
   * @param {Diagnostic} error
   * @param {string} status
   */
  showFailure(error, status) {
    const isPlaced = error.line && error.printed;
    const again = status !== "error" && button("Try again", () => this.question && this.ask(this.question));
    this.failure.replaceChildren(
      html(
        "div",
        { class: "notice notice-incomplete" },
        isPlaced ? html("pre", {}, error.printed) : [diagnosticText(error), " ", again],
        status === "error" &&
          conditionLabels(this.session).length > 0 &&
          html("p", { class: "muted" }, "The conditions beside the tabs are a part of this question."),
      ),
    );
    // A view of its own, as the stepper has, is needed to go on from the error.
    if (this.render && this.shown) return;
    this.clear();
  }

  clear() {
    this.shown = null;
    this.tools.hidden = true;
    for (const part of [this.headline, this.notices, this.body]) part.replaceChildren();
    this.bench.light(null, this.body);
  }

  /** @param {Answered} answered */
  show(answered) {
    const { reply, result } = answered;
    this.bench.speaker = this;
    this.failure.replaceChildren();
    this.clear();
    this.shown = answered;
    this.tools.hidden = false;
    const view = this.render ?? views[result?.view];
    const lost = result
      ? []
      : reply.messages
          .slice(-1)
          .map((message) => html("p", { class: "notice notice-incomplete" }, diagnosticText(message)));
    const advice = reply.status === "undecided" && answered.question.options?.["time-limit"];
    fill(this.notices, {}, [
      result ? notices(result) : lost,
      advice &&
        html(
          "p",
          { class: "muted" },
          "All options has the time limit. Setting inputs, or knocking nodes out, leaves less to search.",
        ),
    ]);
    for (const [path, text] of Object.entries(reply.written ?? {}))
      this.body.append(this.bench.writtenFile(baseName(path), text));
    if (result?.view === "convert" && result.text && !reply.written) {
      const name = `${withoutExtension(baseName(answered.model.file))}.${answered.question.options?.to}`;
      this.body.append(this.bench.writtenFile(name, result.text));
    }
    if (!result || result.view === "unfinished") this.headline.textContent = "No result";
    else if (view && (reply.html || this.render)) this.headline.textContent = view(result, this.body);
    else this.body.append(html("pre", { class: "panel printed" }, reply.text));
  }
}

/**
 * The page that could be downloaded holds all that a view needs. Its JSON has no bare "<".
 * @param {string} page
 * @returns {any}
 */
function resultInPage(page) {
  const opening = 'id="result" type="application/json">';
  const start = page.indexOf(opening) + opening.length;
  return JSON.parse(page.slice(start, page.indexOf("<", start)));
}
