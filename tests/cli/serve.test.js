import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { audit } from "batchlens";
import { assertRefused, CLI } from "../support/cli.js";
import { folderOf, noisePng, pets } from "../support/folders.js";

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

test("serve DIR gives its files to whoever has the printed address, and to nobody else", async (t) => {
  const server = spawn(process.execPath, [CLI, "serve", folderOf(pets(2)), "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => server.kill());
  const [, url, key] = /(http:\S+)#dataset=(\S+)/.exec(await once(server.stdout, "data"));

  assert.deepEqual(Buffer.from(await (await fetch(`${url}dataset/${key}/files/1`)).arrayBuffer()), noisePng(1));
  for (const path of [
    "dataset/guess/files/0",
    "dataset//facts",
    `dataset/${key}/files/2`,
    `dataset/${key}/cat/0.png`,
  ]) {
    assert.equal((await fetch(url + path)).status, 404, path);
  }
  const result = await audit(new URL(`dataset/${key}/`, url));
  t.after(() => result.close());
  assert.deepEqual([result.report.verdict, result.report.subject.lines.length], ["passes", 1]);
  assert.equal((await result.thumbnail("cat/0.png", 16)).width, 16);
});
