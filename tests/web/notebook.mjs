// Opens a notebook that was saved as HTML, and tries the pages in it. The tests of the Python package call this.
//
//   node notebook.mjs FILE NUMBER-OF-PAGES

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./browser.mjs";

const browser = await launchBrowser();
try {
  const notebook = await browser.newPage({ viewport: { width: 1200, height: 900 } });
  const problems = [];
  notebook.on("pageerror", (error) => problems.push(error.stack));
  await notebook.goto(pathToFileURL(process.argv[2]).href);
  const pages = notebook.mainFrame().childFrames();
  assert.equal(pages.length, Number(process.argv[3]));
  const contents = () => Promise.all(pages.map((page) => page.innerHTML("main")));
  const before = await contents();
  for (const content of before) assert.match(content, /<(svg|table)/);

  if (pages.length > 1) {
    await pages[0].locator('input[type="search"]').fill("p53");
    const after = await contents();
    assert.notEqual(after[0], before[0]);
    assert.deepEqual(after.slice(1), before.slice(1));
  }
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
