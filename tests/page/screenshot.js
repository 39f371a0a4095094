// Writes docs/screenshot.png from the built page: node tests/page/screenshot.js
import { fileURLToPath } from "node:url";
import { launchChromium, Visit } from "./browser.js";
import { hostPage } from "./host.js";

const [host, browser] = await Promise.all([hostPage(), launchChromium()]);
try {
  const visit = await Visit.start(browser, host.url, { viewport: { width: 1240, height: 850 } });
  await visit.openSample("alpha-channel");
  await visit.page.locator(".finding canvas").nth(3).waitFor();
  await visit.page.mouse.move(0, 0);
  await visit.page.screenshot({ path: fileURLToPath(new URL("../../docs/screenshot.png", import.meta.url)) });
} finally {
  await browser.close();
  host.close();
}
