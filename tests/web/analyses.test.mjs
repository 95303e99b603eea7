import assert from "node:assert/strict";
import { test } from "node:test";
import { withReport } from "./browser.mjs";

const model = { "m.rxs": "s -> a + b\na -> t\nb -> t\nenvironment {s}^4.0\n" };

test("a screen of pairs is a heat map", () =>
  withReport(
    ["screen", "m.rxs", "--knockouts", "2", "--target", "t"],
    async (page) => {
      assert.ok((await page.locator(".heat title").allTextContents()).includes("knock out a, knock out b: never"));
    },
    model,
  ));

test("attractors stand side by side", () =>
  withReport(
    ["attractors", "m.bnet"],
    async (page) => {
      assert.equal(await page.locator(".attractor").count(), 3);
    },
    { "m.bnet": "a, !b\nb, !a\n" },
  ));

test("a comparison explains both runs", () =>
  withReport(
    ["compare", "m.rxs", "--knockout", "a,b"],
    async (page) => {
      assert.equal(await page.locator(".explorer").count(), 2);
    },
    model,
  ));
