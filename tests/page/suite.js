// One browser and one host for a test file, and a fresh tab for each test.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium, Visit } from "./browser.js";
import { hostPage } from "./host.js";

export function pageSuite() {
  const suite = {
    /** The test fails if the page logs an error or asks anything of another host. */
    async visit(t, options) {
      const visit = await Visit.start(suite.browser, suite.host.url, options);
      t.after(async () => {
        await visit.close();
        const { origin } = new URL(suite.host.url);
        assert.deepEqual(
          visit.requests.filter((url) => new URL(url).origin !== origin),
          [],
        );
        assert.deepEqual(visit.errors, []);
      });
      return visit;
    },
  };
  before(async () => {
    suite.host = await hostPage();
    suite.browser = await launchChromium();
  });
  after(async () => {
    await suite.browser?.close();
    suite.host?.close();
  });
  return suite;
}
