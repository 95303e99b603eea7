// The questions that the workbench answers by clicks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  cell,
  chooseForNode,
  closeBrowser,
  drop,
  examples,
  field,
  litNodes,
  openTab,
  press,
  settled,
  shown,
  textOf,
  withWorkbench,
} from "./served.mjs";

after(closeBrowser);
const withCell = (use) => withWorkbench(examples("apoptosis.rxs"), "apoptosis.rxs", use);
const isMade = async (page, entity, step) =>
  (await cell(page, entity, step).locator("rect").first().getAttribute("fill")) === "#0072B2";
const litLines = (page) => page.locator(".CodeMirror-code > div:has(.lit) .CodeMirror-line").allInnerTexts();

test("a node is knocked out, forced or set, the timeline and phenotypes follow, and Undo takes it back", () =>
  withWorkbench(examples("stress-response.bnet"), "stress-response.bnet", async (page) => {
    const phenotypes = () =>
      page
        .locator(".live-phenotypes [data-condition]")
        .evaluateAll((rows) => rows.map((row) => row.querySelector(".heat").textContent));
    await settled(page);
    assert.equal((await phenotypes()).length, 4);
    await chooseForNode(page, "growth", "Set it on");
    await chooseForNode(page, "damage", "Set it off");
    assert.deepEqual([await isMade(page, "cycling", 5), await phenotypes()], [true, ["cycling: 1"]]);
    await chooseForNode(page, "p53", "Force it on");
    assert.deepEqual([await isMade(page, "cycling", 5), await phenotypes()], [false, ["cycling: 0"]]);
    await chooseForNode(page, "p21", "Knock it out");
    assert.deepEqual([await isMade(page, "cycling", 5), await phenotypes()], [true, ["cycling: 1"]]);
    assert.ok((await page.locator(".held").allTextContents()).includes("knocked out"));
    await press(page, "Undo");
    await settled(page);
    assert.deepEqual(await phenotypes(), ["cycling: 0"]);
    await press(page, "p53 forced on ×");
    await settled(page);
    assert.deepEqual(await phenotypes(), ["cycling: 1"]);

    await page.locator('[aria-label="Why is cycling on?"]').click();
    await shown(page, "What keeps 'cycling' true");
    assert.deepEqual(await litNodes(page, "on"), ["cycling", "growth"]);
    assert.ok((await litLines(page)).includes("cycling, growth & !p21 & !ATM"));
  }));

test("the diagram pans, zooms and finds a node", () =>
  withCell(async (page) => {
    const place = () => page.locator('.diagram-pane [data-node="Bax"] rect').boundingBox();
    const fitted = await place();
    const pane = await page.locator(".viewport").boundingBox();
    await page.mouse.move(pane.x + 10, pane.y + 10);
    await page.mouse.down();
    await page.mouse.move(pane.x + 70, pane.y + 30, { steps: 3 });
    await page.mouse.up();
    assert.equal(Math.round((await place()).x - fitted.x), 60);
    await page.getByLabel("Zoom in").click();
    assert.ok((await place()).width > 1.3 * fitted.width);
    await page.getByLabel("Find a node").fill("bax");
    const found = await place();
    assert.ok(Math.abs(found.x + found.width / 2 - pane.x - pane.width / 2) < 3);
    await press(page, "Fit");
    assert.ok(Math.abs((await place()).x - fitted.x) < 3);
  }));

test("a cell or a node says why, on the diagram and in the text", () =>
  withCell(async (page) => {
    await cell(page, "ATM", 6).click();
    assert.deepEqual(await litNodes(page, "on"), ["ATM", "UV", "lesion"]);
    assert.deepEqual(
      (await litLines(page)).map((line) => line.split(":")[0]),
      ["burn", "sense_lesion"],
    );
    await press(page, "Ask why, back to the root causes");
    await shown(page, "Why ATM is present at step 6");
    await chooseForNode(page, "death", "Why is it on?");
    await shown(page, "Why death is present at step 12");
    assert.ok((await litNodes(page, "off")).includes("Bcl2"));
    assert.ok((await page.locator(".diagram-pane .marked-edges path").count()) >= 6);
  }));

test("a counterexample is walked, and a row of a screen is applied", () =>
  withCell(async (page) => {
    await openTab(page, "Check");
    await shown(page, "survives: fails");
    for (let step = 0; step <= 4; ++step) await press(page, "Next step");
    assert.match(await page.innerText("tr.current"), /^4\s+UV/);
    assert.ok((await litNodes(page, "on")).includes("UV"));
    await field(page, "property").fill("AG !p53_P");
    await page.keyboard.press("Enter");
    await shown(page, "AG !p53_P: holds");

    await openTab(page, "Screen");
    await field(page, "target").fill("death");
    await press(page, "Run the screen");
    await page.locator('[aria-label="Apply: knock out PUMA"]').click();
    await shown(page, "PUMA knocked out ×");
    await settled(page);
    assert.deepEqual([await isMade(page, "p53", 9), await isMade(page, "death", 12)], [true, false]);
  }));

test("dropped observations show a mismatch, and a repair is previewed and accepted", () =>
  withCell(async (page, { folder }) => {
    await settled(page);
    const before = await textOf(page);
    await drop(page, "seen.csv", examples("apoptosis.csv")["apoptosis.csv"]);
    await shown(page, "0, model *");
    await page.locator(".answer-bar").getByText("Find repairs").locator("visible=true").click();
    await page.getByText("Preview this repair").nth(1).click();
    await shown(page, "2 of 2 rows pass");
    await press(page, "Leave the model as it is");
    assert.equal(await textOf(page), before);
    await page.getByText("Preview this repair").nth(1).click();
    await press(page, "Accept this repair");
    await shown(page, "The repair is in the text.");
    assert.equal(await textOf(page), before.replace("lesion_stays:", "# lesion_stays:"));
    assert.equal(readFileSync(join(folder, "apoptosis.rxs"), "utf8"), before);
    await press(page, "Undo");
    assert.equal(await textOf(page), before);
  }));

test("a reaction system is stepped", () =>
  withCell(async (page) => {
    await openTab(page, "Step");
    await press(page, "Step with growth_factor");
    await shown(page, /^Step 1$/);
    await page.getByLabel("UV", { exact: true }).and(page.locator("input")).check();
    await press(page, "Step with these");
    await shown(page, /^Step 2$/);
    assert.deepEqual(await litNodes(page, "on"), ["Akt", "ERK", "Ras", "lesion"]);
    await press(page, "Back");
    await shown(page, /^Step 1$/);
    assert.deepEqual(await litNodes(page, "on"), ["Ras"]);
  }));

test("a reaction network is stepped, and its plot follows a constant", () =>
  withWorkbench({ "m.crn": "const k = 0.1\nA -> B @ k\ninit A = 100\n" }, "m.crn", async (page) => {
    const lastReading = async () => {
      await settled(page);
      await page.locator(".chart").first().press("End");
      return Number(/A[^:]*: ([\d.]+)/.exec(await page.locator(".chart-readout").first().innerText())[1]);
    };
    await field(page, "runs").fill("");
    await field(page, "ode").check();
    assert.equal(await lastReading(), 36.79);
    await page.getByRole("slider", { name: "k" }).fill("-1");
    assert.equal(await lastReading(), 90.48);
    await page.getByLabel("Value of k").fill("0.2");
    await page.keyboard.press("Enter");
    assert.equal(await lastReading(), 13.53);

    await openTab(page, "Step");
    await press(page, "A -> B");
    await shown(page, /^Step 1$/);
    assert.deepEqual(await page.locator(".held").allTextContents(), ["99", "1"]);
  }));

test("a process is stepped into its deadlock, and its counterexample is walked", () =>
  withWorkbench(examples("csp/philosophers.csp"), "philosophers.csp", async (page) => {
    await press(page, "Next step");
    assert.equal(await page.locator(".sequence-step.current").count(), 1);
    await openTab(page, "Step");
    for (let seat = 0; seat < 5; ++seat) {
      await press(page, `take.${seat}.Left`);
      await shown(page, new RegExp(`^Step ${seat + 1}$`));
    }
    await shown(page, "this is a deadlock");
    await page.getByLabel("A command of the stepper").fill("eval N * N");
    await page.keyboard.press("Enter");
    await shown(page, /^25\s*$/);
  }));

test("the start and the conditions hold for every question, outlast a reload, and outweigh a form", () =>
  withWorkbench({ "m.bnet": "b, a\nc, b\n" }, "m.bnet", async (page) => {
    await field(page, "init").fill("b");
    await page.keyboard.press("Enter");
    await shown(page, "on at first: b ×");
    await page.reload();
    await openTab(page, "Check");
    await field(page, "property").fill("AG !c");
    await page.keyboard.press("Enter");
    await shown(page, "AG !c: fails");
    await press(page, "on at first: b ×");
    await shown(page, "AG !c: holds");

    await openTab(page, "Behaviour");
    await settled(page);
    await page.locator('[aria-label="Why is c on?"]').click();
    await shown(page, "'c' holds throughout");
    await chooseForNode(page, "a", "Set it off");
    await shown(page, "'c' never holds");
    await page.locator(".CodeMirror").evaluate(({ CodeMirror }) => CodeMirror.setValue("b, x\nc, b\n"));
    await shown(page, "a is gone from the model");
    await openTab(page, "Behaviour");
    await cell(page, "x", 0).waitFor();
  }));

test("a tab that needs a property waits for it, and a message names an option as the form does", () =>
  withWorkbench(examples("notations/infection.graded"), "infection.graded", async (page) => {
    await shown(page, "A formula such as");
    assert.equal(await page.locator("[role=alert] .notice:visible").count(), 0);
    await press(page, "Check");
    await shown(page, "'check' needs “Property”");
  }));
