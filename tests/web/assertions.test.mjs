import assert from "node:assert/strict";
import { test } from "node:test";
import { withReport } from "./browser.mjs";

test("a sequence chart reveals hidden steps, and can be cut to the slice", () =>
  withReport(["check", "examples/csp/chemotaxis.csp", "--line", "36"], async (page) => {
    const steps = page.locator(".sequence-step");
    assert.equal(await steps.count(), 3);
    await page.getByLabel(/Reveal/).check();
    assert.equal(await steps.count(), 12);
    await page.getByLabel(/Leave out/).check();
    assert.ok((await steps.count()) < 12);
    assert.match(await page.locator("main").innerText(), /flip with CheY/);
  }));

test("a long counterexample is shown a page at a time", () =>
  withReport(["check", "examples/csp/ring.csp"], async (page) => {
    assert.equal(await page.locator(".sequence-step").count(), 40);
    await page.getByLabel("Steps shown").selectOption({ index: 4 });
    assert.match(await page.locator(".sequence-chart").textContent(), /200 {2}.*deadlock/);
  }));

test("a run of a stochastic network has a column for each species", () =>
  withReport(
    ["check", "examples/crn/hailstone.crn", "--init", "X1=2", "--property", "G(PE == 0)"],
    async (page) => {
      assert.equal(await page.getByRole("columnheader", { name: "PE", exact: true }).count(), 1);
      assert.match(await page.locator("main").innerText(), /2 PO -> PE/);
    },
  ));
