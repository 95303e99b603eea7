import assert from "node:assert/strict";
import { test } from "node:test";
import { withReport } from "./browser.mjs";

const table = ["--cases", "examples/growth/observations.csv"];

test("the grid marks each mismatch, and explains it below", () =>
  withReport(["test", "examples/growth/growth.bnet", ...table], async (page) => {
    assert.equal(await page.getByText("0, model 1").count(), 2);
    assert.match(await page.locator(".mechanism").first().innerText(), /Insulin → PI3K → Akt → Growth/);
  }));

test("a repair is a diff, and the experiment has a row for each", () =>
  withReport(["repair", "examples/growth/growth.bnet", ...table], async (page) => {
    assert.match(await page.locator("ins.diff").first().innerText(), /ERK & !p21/);
    assert.equal(await page.locator("tbody tr").count(), 5);
  }));

test("a partly known network shows the rules that are left", () =>
  withReport(["test", "examples/growth/growth.sif", ...table], async (page) => {
    assert.equal(await page.getByText("ERK & Akt & !p21").count(), 1);
  }));

test("invariants stand in English beside their formulas", () =>
  withReport(["invariants", "examples/crossing.rxs"], async (page) => {
    assert.equal(await page.getByText("grant-east and grant-west are never present together").count(), 1);
  }));

test("a run of requirements has a column for each variable", () =>
  withReport(["check", "examples/requirements/gate.req"], async (page) => {
    assert.equal(await page.locator("th", { hasText: "car sensor" }).count(), 1);
  }));
