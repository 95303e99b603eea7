// Which tabs a model gets. A tab is there if the model's kind has its command, so a new kind needs nothing here.

/** @typedef {{title: string, commands: string[], make: (bench: Bench) => Tab}} TabKind */

/**
 * @param {Bench} bench
 * @returns {Tab}
 */
function screenTab(bench) {
  const { graph, info, isNetwork } = bench.session;
  const tab = new QuestionTab(
    bench,
    { screen: "" },
    info.constants
      ? "Measure the network at many values of a constant."
      : "Try each knock-out. Then click a row to apply it to the model.",
  );
  // Applying a row changes the conditions, and the other rows have to stay to be compared with it.
  tab.answer.ignoresConditions = !info.constants;
  const [constant, value] = Object.entries(info.constants ?? {}).find(([, one]) => one > 0) ?? [];
  const output = graph?.nodes.findLast(({ name }) => !graph.edges.some(({ from }) => from === name));
  /** @type {OptionValues} */
  const knockouts = isNetwork
    ? { knockouts: "1", "long-run": true }
    : { knockouts: "1", target: quotedName(output?.name ?? info.entities.at(-1) ?? "") };
  const sweep = constant ? `${constant}=${shortNumber(value / 10)}..${shortNumber(value * 10)}` : "";
  tab.prepare({ command: "screen", options: info.constants ? { sweep, time: "10", runs: "100" } : knockouts });
  return tab;
}

/**
 * A script holds many processes, so it has no behaviour to open with, and its assertions come first.
 * @param {Session} session
 * @returns {boolean}
 */
function hasOneBehaviour({ commands, info }) {
  return commands.names.includes("run") && info.processes === undefined;
}

/**
 * @param {Bench} bench
 * @returns {Tab}
 */
function checkTab(bench) {
  const { info, commands } = bench.session;
  const example = info.constants ? "P=? [F<=10 A > 5], or G(A + B <= 10)" : "AG !a, or G(a -> F b)";
  const needsProperty = commands.requiredOf("check").length > 0;
  const advice = needsProperty
    ? `${commands.optionsOf("check").get("property")?.help}.`
    : `Write a property, such as ${example}. One that fails comes with a run to walk through.`;
  const tab = new QuestionTab(bench, { check: "" }, advice);
  // The file's own properties are checked at once.
  if (!needsProperty && (info.properties?.length > 0 || !hasOneBehaviour(bench.session))) tab.submit();
  return tab;
}

/**
 * The tab opens with what the model holds, which for some kinds is their picture.
 * @param {Bench} bench
 * @returns {Tab}
 */
function allCommandsTab(bench) {
  const { commands } = bench.session;
  const summaries = commands.names.map((name) => [name, `${name}: ${commands.entriesOf(name)[0].summary}`]);
  const advice = "Each command of the terminal is here, with all of its options.";
  const tab = new QuestionTab(bench, Object.fromEntries(summaries), advice);
  if (tab.form.command === "info" && !hasOneBehaviour(bench.session)) tab.submit();
  return tab;
}

/**
 * @param {Bench} bench
 * @returns {Tab}
 */
function observationsTab(bench) {
  const { path, folder } = bench.session;
  const advice =
    "Choose, upload or drop a CSV table with a row for each experiment, and a column for each input and read-out.";
  const tab = new QuestionTab(bench, { test: "Compare with observations", repair: "Repair the model" }, advice);
  const paths = [...folder.paths(), ...folder.examples.files.map((file) => file.path)];
  const cases = [`${withoutExtension(path)}.csv`, `${folderOf(path)}observations.csv`].find((one) =>
    paths.includes(one),
  );
  if (cases) tab.prepare({ command: "test", options: { cases } });
  const repair = button("Find repairs", () => tab.ask({ ...tab.form.question, command: "repair" }), {
    class: "primary",
    hidden: true,
  });
  tab.answer.tools.prepend(repair);
  tab.answer.element.addEventListener("answered", () => {
    repair.hidden = tab.answer.shown?.question.command !== "test" || tab.answer.shown.reply.status !== "violated";
  });
  return tab;
}

/**
 * @param {Session} session
 * @returns {TabKind[]}
 */
function tabKindsFor(session) {
  const { commands } = session;
  const has = (/** @type {string} */ name) => commands.names.includes(name);
  const explaining = { why: "All causes", slice: "Only what fired" };
  /** @type {(TabKind | false)[]} */
  const kinds = [
    hasOneBehaviour(session) && { title: "Behaviour", commands: [], make: behaviourTab },
    has("why") && {
      title: "Why",
      commands: ["why", "slice"],
      make: (bench) =>
        new QuestionTab(
          bench,
          explaining,
          "Name something here, or click a node, a cell of the timeline or a phenotype.",
        ),
    },
    has("check") && { title: "Check", commands: ["check"], make: checkTab },
    has("screen") && { title: "Screen", commands: ["screen"], make: screenTab },
    has("test") && has("repair") && { title: "Observations", commands: ["test", "repair"], make: observationsTab },
    has("mutate") && {
      title: "Test",
      commands: ["test", "mutate"],
      make: (bench) =>
        new QuestionTab(
          bench,
          { test: "Run the tests", mutate: "Try them on mutants" },
          "A test samples runs, where Check proves.",
        ),
    },
    has("step") && { title: "Step", commands: [], make: (bench) => new StepperTab(bench) },
    commands.names.length > 0 && {
      title: "All commands",
      commands: commands.names,
      make: allCommandsTab,
    },
  ];
  return kinds.filter((kind) => kind !== false);
}
