// Results that are told in English: learnt invariants, and the runs of requirements.

views.invariants = (
  /** @type {{summary: string, invariants: {formula: string, sentence: string, verdict: string}[]}} */ result,
  root,
) => {
  const rows = result.invariants.map(({ formula, sentence, verdict }) => [
    html("span", { class: `badge badge-${verdict === "holds" ? "pass" : "undecided"}` }, verdict),
    sentence,
    html("code", {}, formula),
  ]);
  root.append(
    html("p", {}, result.summary),
    panel("Invariants", table(["Verdict", "In English", "As a formula"], rows)),
  );
  return counted(rows.length, "invariant");
};

views.story = (
  /** @type {{summary: string, steps: AsyncStep[], causes?: {step: number, text: string}[]}} */ result,
  root,
) => {
  const causes = result.causes?.map(({ step, text }) => [String(step), text]);
  fill(root, {}, [
    causes && panel("How it came about", table(["Step", "Cause"], causes)),
    result.steps.length > 0 && panel("The run", runTable(result.steps)),
  ]);
  return result.summary;
};
