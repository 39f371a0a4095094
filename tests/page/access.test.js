// The page by keyboard, with assistive technology and on a narrow screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { petsFolder } from "./datasets.js";
import { pageSuite } from "./suite.js";

const suite = pageSuite();

for (const [colorScheme, width] of [
  ["light", 1360],
  ["dark", 400],
]) {
  test(`every view passes axe and fits, ${colorScheme} at ${width} px`, async (t) => {
    const visit = await suite.visit(t, { colorScheme, viewport: { width, height: 860 } });
    const { page } = visit;
    async function check(view) {
      assert.deepEqual(await visit.axeViolations(), [], view);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} overflows`);
    }

    await check("the first screen");
    await visit.openSample("alpha-channel");
    await visit
      .button(/^4 channels/)
      .last()
      .click();
    await visit.grid();
    await check("the results");
    await visit.pasteScript("import torch  # a comment\nprint('a string', 1)");
    await visit.button("Export").click();
    await check("the editor and the exports");
    await page.keyboard.press("Escape");
    await page.locator(".grid .tile").first().click();
    await page.locator(".steps canvas").first().waitFor();
    await check("the file view");
  });
}

test("the keyboard reaches the last picture, opens it and comes back", async (t) => {
  const visit = await suite.visit(t);
  const { page } = visit;
  const focused = (path) => page.locator(`.grid .tile[title="${path}"]:focus`).waitFor();
  await visit.audit(petsFolder());
  await page.getByLabel("Order", { exact: true }).selectOption({ label: "By name" });
  assert.ok((await visit.grid()).length < 136, "only the tiles in sight exist");

  await visit.button("Reverse the order").focus();
  await page.keyboard.press("Tab");
  await focused("train/cat/000.jpg");
  await page.keyboard.press("End");
  await focused("val/dog/004.jpg");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "val/dog/004.jpg" }).waitFor();
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("dialog", { name: "val/dog/003.jpg" }).waitFor();
  await page.keyboard.press("Escape");
  await focused("val/dog/003.jpg");
});

test("the chosen theme outlasts a reload", async (t) => {
  const visit = await suite.visit(t, { colorScheme: "light" });
  await visit.button("Use the dark theme").click();
  await visit.page.reload();
  await visit.button("Use the light theme").waitFor();
  assert.equal(await visit.page.locator("html").getAttribute("data-theme"), "dark");
});
