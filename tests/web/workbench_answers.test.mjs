// What holds of every answer in the workbench: forms, progress, age, copies and downloads.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { program, root } from "./browser.mjs";
import {
  chooseForNode,
  closeBrowser,
  endlessNetwork,
  examples,
  field,
  openTab,
  press,
  settled,
  shown,
  withWorkbench,
  workersOf,
} from "./served.mjs";

after(closeBrowser);

async function chooseCommand(page, name) {
  await openTab(page, "All commands");
  await page.locator('select[aria-label="Command"]:visible').selectOption(name);
}

async function download(page, item) {
  await press(page, "Download");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, item)]);
  return readFileSync(await file.path(), "utf8");
}

test("every command has a form with every option", async () => {
  const { commands } = JSON.parse(
    execFileSync(program, ["worker"], { input: '{"describe": true}', maxBuffer: 1 << 24 }),
  );
  const files = examples(
    "apoptosis.rxs",
    "crn/toggle.crn",
    "csp/crossing.csp",
    "cspoz/elevator.cspoz",
    "requirements/gate.req",
    "crn/subtraction.tests",
    "crn/subtraction.crn",
    "crn/subtraction.tsl",
    "crn/subtraction-mutants.csv",
  );
  const kinds = {
    "apoptosis.rxs": "a reaction system or Boolean network",
    "toggle.crn": "a stochastic network",
    "crossing.csp": "a CSP script",
    "elevator.cspoz": "a CSP-OZ class",
    "gate.req": "a list of requirements",
    "subtraction.tests": "a test suite",
  };
  const downloads = ["json", "csv", "html", "dot", "svg", "junit"];
  await withWorkbench(files, "", async (page) => {
    for (const [file, kind] of Object.entries(kinds)) {
      await page.locator(".file-lists .panel").first().getByText(file).click();
      for (const { name, options } of commands.filter((entry) => entry.kind === kind)) {
        await chooseCommand(page, name);
        const fields = await page.locator(".tab:visible [name]").evaluateAll((all) => all.map((one) => one.name));
        assert.deepEqual(
          options
            .filter((option) => !option.same_as)
            .map(({ id }) => id)
            .filter((id) => !fields.includes(id) && !downloads.includes(id)),
          [],
          name,
        );
      }
      await press(page, "Open…");
    }
  });
});

test("a result is copied as a line that gives it, and is downloaded", () =>
  withWorkbench(
    { "it's a cell.rxs": examples("apoptosis.rxs")["apoptosis.rxs"] },
    "it's a cell.rxs",
    async (page, { folder }) => {
      await chooseForNode(page, "ATM", "Knock it out");
      await chooseForNode(page, "death", "Why is it off?");
      const text = await download(page, "Text");
      assert.match(text, /Knocked out: ATM.*death is absent/s);
      const copied = async (item) => {
        await press(page, "Copy");
        await press(page, item);
        await press(page, "Close");
        return page.evaluate(() => navigator.clipboard.readText());
      };
      const env = {
        ...process.env,
        PATH: `${dirname(program)}:${process.env.PATH}`,
        PYTHONPATH: join(root, "python"),
        MICROTOME_PROGRAM: program,
      };
      const printed = (...words) =>
        spawnSync(words[0], words.slice(1), { cwd: folder, env, encoding: "utf8" }).stdout.trim();
      assert.equal(printed("bash", "-c", await copied("As a shell command")), text.trim());
      assert.equal(
        printed("python3", "-Bc", `import microtome; print(${await copied("As a line of Python")})`),
        text.trim(),
      );
      assert.match(await download(page, "Table (CSV)"), /^step,/);
      assert.match(await download(page, "Figure (SVG)"), /^<svg.*death/s);
      assert.match(await download(page, "Offline page (HTML)"), /^<!doctype html>.*death is absent/s);

      await chooseCommand(page, "convert");
      await press(page, "All options");
      await field(page, "lossy").check();
      await field(page, "output").fill("cell.pl");
      await press(page, "Run");
      const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download it")]);
      assert.match(readFileSync(await file.path(), "utf8"), /myreactions/);
      assert.deepEqual(readdirSync(folder), ["it's a cell.rxs"]);
    },
  ));

test("long work shows progress and can be cancelled, and a dead worker is replaced", () =>
  withWorkbench({ "m.bnet": endlessNetwork() }, "m.bnet", async (page, { server }) => {
    await chooseCommand(page, "states");
    await field(page, "engine").selectOption("explicit");
    await press(page, "Run");
    await shown(page, /^[\d,]+ states/);
    await press(page, "Cancel");
    await shown(page, /interrupted|stopped/);
    await press(page, "Run");
    await shown(page, /^[\d,]+ states/);
    for (const worker of workersOf(server)) process.kill(worker, "SIGKILL");
    await shown(page, "has died");
    await chooseCommand(page, "info");
    await press(page, "Run");
    await page.locator('.printed:has-text("A Boolean network of 61 nodes")').waitFor();
  }));

test("an answer that is out of date never replaces a newer one", () =>
  withWorkbench(examples("apoptosis.rxs"), "apoptosis.rxs", async (page) => {
    await settled(page);
    // The late answer is whole, and arrives although the page has given it up.
    await page.evaluate(() => {
      const fetchAtOnce = fetch;
      window.fetch = async (address, request) => {
        const isLate = request.body.includes('"knockout":"ATM"');
        const text = await (await fetchAtOnce(address, { ...request, signal: undefined })).text();
        if (isLate) await new Promise((release) => addEventListener("release", release));
        if (isLate) setTimeout(() => document.body.setAttribute("data-delivered", ""), 300);
        return new Response(text);
      };
    });
    await page.click('.diagram-pane [data-node="ATM"]');
    await press(page, "Knock it out");
    await page.locator(".answer.outdated").first().waitFor();
    await chooseForNode(page, "Ras", "Knock it out");
    await page.evaluate(() => setInterval(() => dispatchEvent(new Event("release")), 50));
    await page.locator("body[data-delivered]").waitFor();
    assert.match(
      await page.innerText(".live-run .setting"),
      /Knocked out: (ATM and Ras|Ras and ATM|ATM, Ras|Ras, ATM)/,
    );
    assert.equal(await page.locator(".answer.outdated").count(), 0);
  }));
