// Tests that use the page. Each also fails on a console error or a request to another origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./site.mjs";

/** Starts the site for one file of tests, and gives the function that declares each. */
export async function scenarios() {
  const site = await startSite();
  after(() => site.stop());
  return (name, steps, options) =>
    test(name, async () => {
      const { page, faults } = await site.open(options);
      await steps(page, site);
      assert.deepEqual(faults, []);
      await page.context().close();
    });
}

export const click = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

export async function retype(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
