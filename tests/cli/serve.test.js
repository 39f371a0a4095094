import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { assertRefused, CLI } from "../support/cli.js";

test("serve gives the page on loopback, and nothing outside it", async (t) => {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [url, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(await once(server.stdout, "data"));

  const page = await fetch(`${url}?sample=1`);
  assert.match(page.headers.get("content-type"), /^text\/html/);
  assert.match(await page.text(), /batchlens/);
  for (const path of ["/../cli.js", "/%2e%2e/cli.js", "/%ff", "/assets"]) {
    const [response] = await once(get({ host: "127.0.0.1", port, path }), "response");
    assert.equal(response.resume().statusCode, 404, path);
  }
  assert.equal((await fetch(url, { method: "POST" })).status, 405);
  assertRefused(["serve", "--port", port], /EADDRINUSE/);
});
