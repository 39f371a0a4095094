// A smoke test in Firefox, which playwright-core cannot drive: the page runs a script that reports back.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { writeFolder } from "../support/samples.js";
import { findProgram } from "./browser.js";
import { BUILT_PAGE, hostPage } from "./host.js";

const firefox = findProgram("FIREFOX", ["firefox-esr", "firefox"]);

/** Runs in the page. */
async function smoke() {
  const report = (outcome) => fetch("./outcome", { method: "POST", body: JSON.stringify(outcome) });
  addEventListener("error", ({ message }) => report({ error: message }));
  addEventListener("unhandledrejection", ({ reason }) => report({ error: String(reason) }));
  async function find(selector) {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
    return document.querySelector(selector);
  }

  (await find('[data-sample="alpha-channel"]')).click();
  await find(".masthead .badge");
  const before = (await find(".verdict")).dataset.verdict;
  await find(".grid canvas");
  const channels = (await find('[data-chart="channels"] .bar:last-child')).textContent;
  (await find(".fix .primary")).click();
  await find(".applied");
  const after = (await find('.verdict[aria-busy="false"]')).dataset.verdict;
  await report({ before, channels, after });
}

/** Firefox's own background requests go to our host as their proxy, and no further. */
function profileFor(url) {
  const { hostname, port } = new URL(url);
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": hostname,
    "network.proxy.http_port": Number(port),
    "network.proxy.ssl": hostname,
    "network.proxy.ssl_port": Number(port),
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  return writeFolder("profile", [["user.js", lines.join("\n")]]);
}

const options = { skip: !firefox && "Firefox is not installed", timeout: 240_000 };

test("in Firefox, a sample crashes, shows its pictures and is cured", options, async (t) => {
  let settle;
  const outcome = new Promise((resolve) => (settle = resolve));
  const index = readFileSync(join(BUILT_PAGE, "index.html"), "utf8");
  const added = {
    "index.html": ["text/html", index.replace("</head>", '<script type="module" src="./smoke.js"></script></head>')],
    "smoke.js": ["text/javascript", `(${smoke})()`],
  };
  const host = await hostPage((path, request, response) => {
    if (path === "outcome") settle(json(request).finally(() => response.end()));
    else if (path in added) response.writeHead(200, { "content-type": added[path][0] }).end(added[path][1]);
    return path === "outcome" || path in added;
  });
  const browser = spawn(firefox, ["--headless", "--no-remote", "--profile", profileFor(host.url), host.url], {
    stdio: "ignore",
  });
  const exited = once(browser, "exit");
  t.after(async () => {
    browser.kill();
    await exited;
    host.close();
  });
  assert.deepEqual(await Promise.race([outcome, exited]), {
    before: "crashes",
    channels: "4 channels, RGBA 4",
    after: "passes",
  });
});
