// What the page promises about the network.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Visit } from "./browser.js";
import { petsFolder, tinyFolder } from "./datasets.js";
import { BUILT_PAGE, hostPage } from "./host.js";
import { pageSuite } from "./suite.js";

const suite = pageSuite();
const pets = petsFolder();

/** A visit to a host of its own, once the service worker has taken over. */
async function firstVisit(t) {
  const host = await hostPage();
  const visit = await Visit.start(suite.browser, host.url, { serviceWorkers: "allow" });
  t.after(() => Promise.all([visit.close(), host.close()]));
  await visit.page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  return { host, visit };
}

test("the first load is under 1.5 MB compressed, with all that is kept for offline use", async (t) => {
  const { host } = await firstVisit(t);
  const paths = [...new Set(host.requested)].filter((path) => !path.startsWith("samples/"));
  const bytes = paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(BUILT_PAGE, path))).length, 0);
  t.diagnostic(`${bytes} bytes in ${paths.length} files`);
  assert.ok(bytes < 1_500_000, `${bytes} bytes; is this a --dev build?`);
});

test("it works offline after the first visit, from a subpath", async (t) => {
  const { host, visit } = await firstVisit(t);
  host.close();
  await visit.page.reload();
  await visit.page.locator(".sample").first().waitFor();
  await visit.audit(pets);
  assert.match(await visit.verdict("passes"), /All 136 samples/);
  assert.deepEqual(visit.errors, []);
});

test("what was fetched on demand is kept for offline use too", async (t) => {
  const { host, visit } = await firstVisit(t);
  const table = fileURLToPath(new URL("../recordings/parquet/hub-snappy.parquet", import.meta.url));
  const use = async () => {
    await visit.audit(table);
    assert.equal((await visit.chart("format")).PNG, "11");
    await visit.page.getByRole("tab", { name: "Script" }).click();
    await visit.page.getByRole("textbox", { name: "Script" }).waitFor();
  };
  await use();
  host.close();
  await visit.page.reload();
  await visit.page.locator(".sample").first().waitFor();
  await use();
  assert.deepEqual(visit.errors, []);
});

test("offline, a dry run says that Python is missing, and works once Python has been kept", async (t) => {
  const { host, visit } = await firstVisit(t);
  const { page } = visit;
  await visit.audit(tinyFolder());
  await visit.pasteScript("[][0]");
  await page.context().route(/python|pyodide/, (route) => route.abort());
  await page.context().setOffline(true);
  await visit.button("Dry-run").click();
  assert.match(await page.getByRole("alert").innerText(), /needs Python, which is not yet kept/);

  await page.context().setOffline(false);
  await page.context().unrouteAll();
  await visit.button("Keep Python for offline use").click();
  await page.getByText("Python is kept for offline use.").waitFor();
  host.close();
  await visit.button("Dry-run").click();
  await page.locator(".exception", { hasText: "IndexError" }).waitFor();
});

test("the Content-Security-Policy keeps the page and its workers from another host", async (t) => {
  const other = await hostPage();
  const visit = await Visit.start(suite.browser, suite.host.url);
  t.after(() => Promise.all([visit.close(), other.close()]));
  await visit.audit(pets);

  const realms = [visit.page, ...visit.page.workers()];
  assert.ok(realms.length > 1);
  for (const realm of realms) {
    const reach = (url) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "fetched",
        () => "refused",
      );
    assert.equal(await realm.evaluate(reach, suite.host.url), "fetched");
    assert.equal(await realm.evaluate(reach, other.url), "refused");
  }
  assert.deepEqual(other.requested, []);
});
