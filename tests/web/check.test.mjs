import assert from "node:assert/strict";
import test from "node:test";
import { withReport } from "./browser.mjs";

test("the page of check lists each verdict, and explains the chosen witness", async () => {
  await withReport(["check", "examples/crossing.rxs"], async (page) => {
    assert.deepEqual(await page.locator(".verdicts .badge").allTextContents(), ["fails", "holds", "fails"]);
    assert.match(await page.locator(".witness").first().innerText(), /Why .*on-east/);
    await page.getByRole("button", { name: "Show the run for west-served" }).click();
    assert.match(await page.locator(".witness").first().textContent(), /the loop starts/);
  });
});

test("names in the page of check stay text", async () => {
  const files = { "odd.rxs": 'init a\na -> "<img src=x>"\nproperty "</script>" = never "<img src=x>"\n' };
  await withReport(
    ["check", "odd.rxs"],
    async (page) => {
      assert.equal(await page.locator("h1").textContent(), "</script>: fails");
      assert.equal(await page.locator("img").count(), 0);
    },
    files,
  );
});

test("the timeline of a lasso goes round its loop, and marks it", async () => {
  const files = { "m.rxs": "a -> b\nb -> c\nc -> d\nd -> c\nentities e\ninit a\n" };
  await withReport(
    ["check", "m.rxs", "--property", "G F e"],
    async (page) => {
      assert.equal(await page.locator('.cell[data-entity="c"][data-step="4"]').count(), 1);
      assert.equal(await page.locator(".step-numbers .loop").getAttribute("width"), "58");
    },
    files,
  );
});

test("a page shows the setting and the warnings above the verdicts", async () => {
  const files = { "m.rxs": "alpha -> b\nenvironment {alpha, alpah}.0\n" };
  await withReport(
    ["check", "m.rxs", "--property", "AG !b", "--knockout", "alpha"],
    async (page) => {
      assert.match(await page.locator(".setting").innerText(), /Knocked out: alpha/);
      assert.match(await page.locator(".notice-warning").first().innerText(), /did you mean 'alpha'/);
    },
    files,
  );
});
