// The workbench on a telephone, by keyboard, in the dark, and in Firefox.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram, luminanceOf, overflows } from "./browser.mjs";
import {
  closeBrowser,
  examples,
  litNodes,
  openTab,
  press,
  settled,
  shown,
  withServer,
  withWorkbench,
} from "./served.mjs";

after(closeBrowser);

test("at 390 px in the dark, every tab fits and can be read", () =>
  withWorkbench(
    {},
    "",
    async (page) => {
      await shown(page, "Why did the model do that?");
      assert.equal(await overflows(page), false);
      await press(page, "Open the dying cell");
      await press(page, "Show what led to its death");
      await shown(page, "kept 8 of 72 firings");
      assert.ok((await page.locator(".reason:visible").boundingBox()).width > 300);
      for (const tab of await page.getByRole("tab").allInnerTexts()) {
        await openTab(page, tab);
        await page.locator(".answer[aria-busy]:visible").first().waitFor({ state: "detached" });
        await press(page, "All options");
        assert.equal(await overflows(page), false, tab);
      }
      for (const part of ["body", ".CodeMirror", ".more-options:visible"]) {
        assert.ok((await luminanceOf(page, part, "backgroundColor")) < 0.2, part);
        assert.ok((await luminanceOf(page, part, "color")) > 0.8, part);
      }
    },
    { viewport: { width: 390, height: 800 }, colorScheme: "dark" },
  ));

test("the keyboard alone knocks a node out, asks why, and changes tabs", () =>
  withWorkbench(examples("apoptosis.rxs"), "apoptosis.rxs", async (page) => {
    const tabTo = async (selector) => {
      for (
        let stops = 0;
        !(await page.evaluate((wanted) => document.activeElement.matches(wanted), selector));
        ++stops
      ) {
        assert.ok(stops < 40, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await settled(page);
    await page.locator(".diagram-pane .choice").first().waitFor();
    await tabTo("[data-node]");
    await type("ArrowDown", "Enter", "Enter");
    await shown(page, "Ras knocked out ×");
    await settled(page);
    await tabTo('[role="application"]');
    await type("ArrowRight", "ArrowRight");
    assert.deepEqual(await litNodes(page, "on"), ["growth_factor"]);
    await tabTo(".reason .primary");
    await type("Enter");
    await shown(page, "Why growth_factor is supplied at step 1");
    await type("ArrowRight");
    await shown(page, "survives: fails");
    await type("Control+z");
    assert.equal(await page.locator(".chip").count(), 0);
  }));

test("in Firefox, the story is told, a node is knocked out and the text is edited", () =>
  withServer({}, "", async ({ address }) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: findProgram("firefox-esr", "firefox"),
      // The window sets the size, because Puppeteer's viewport needs a command that Firefox 140 does not have.
      args: ["--width=1400", "--height=900"],
      defaultViewport: null,
      timeout: 120_000,
    });
    try {
      const page = await browser.newPage();
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      await page.goto(address);
      assert.equal(await page.evaluate(() => innerWidth), 1400);
      const until = async (selector, text = "") => {
        const isThere = (selector, text) =>
          [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text));
        for (let tries = 0; !(await page.evaluate(isThere, selector, text)); ++tries) {
          assert.ok(tries < 1200, `no ${selector} has "${text}"`);
          await new Promise((resolve) => setTimeout(resolve, 50));
        }
      };
      const click = async (selector) => {
        await until(selector);
        await page.click(selector);
      };
      await click(".story button");
      await until(".cell");
      await click(".guide button");
      await until(".answer h2", "kept 8 of 72 firings");
      await until('[data-node="PUMA"][data-state="on"]');
      await click('[data-node="Ras"]');
      await click(".menu button");
      await until(".setting", "Knocked out: Ras");
      await click(".CodeMirror");
      await page.keyboard.type("\n-> ->\n");
      await until(".problems .error");
      assert.deepEqual(problems, []);
    } finally {
      await browser.close();
    }
  }));
