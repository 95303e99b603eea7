import assert from "node:assert/strict";
import { test } from "node:test";
import { withReport } from "./browser.mjs";

test("trajectories have a line for each species, which can be hidden", () =>
  withReport(["run", "examples/crn/majority.crn", "--runs", "50", "--time", "0.1"], async (page) => {
    assert.equal(await page.locator("[data-series]").count(), 3);
    await page.getByLabel("X2").uncheck();
    assert.equal(await page.locator("[data-series]").count(), 2);
  }));

test("a failing test is explained, and names stay text", () =>
  withReport(
    ["test", "leak.tests", "--time", "1,10,100"],
    async (page) => {
      assert.equal(await page.textContent("h1"), "1 of 2 tests passed");
      const why = page.locator("section", { hasText: "Why <b>kept</b> fails" });
      assert.match(await why.innerText(), /drained by\s+2: "<i>Y" -> 0/);
      assert.equal(await why.locator('[data-series="<i>Y"]').count(), 1);
      assert.equal(await page.locator("main b, main i").count(), 0);
      assert.equal(await page.locator('[data-series="spent"] circle').count(), 3);
      await page.getByRole("button", { name: "spent" }).click();
      assert.equal(await why.count(), 0);
    },
    {
      "leak.crn": 'X -> "<i>Y"\n"<i>Y" -> 0\n',
      "leak.tests": 'model leak.crn\ninputs X\ntest spent: FG(X == 0)\ntest "<b>kept</b>": FG("<i>Y" == X[0])\n',
    },
  ));

test("the kill matrix has a cell for each mutant and test", () =>
  withReport(["mutate", "examples/crn/subtraction.tests", "--runs", "20"], async (page) => {
    assert.equal(await page.locator(".kill-cell").count(), 11 * 9);
    assert.equal(await page.textContent('[data-cell="S2 exact"]'), "");
    await page.click('[data-cell="S7 exact"]');
    assert.match(
      await page.textContent("[aria-live]"),
      /^S7, exact: of \d+ cases, \d+ always fail and 0 are flaky/,
    );
  }));
