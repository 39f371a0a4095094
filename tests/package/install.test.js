// Each way of loading that the docs promise, from a tarball installed outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, createLogger, createServer as createViteServer } from "vite";
import { launchChromium } from "../page/browser.js";
import { folderOf, petsWithAlpha } from "../support/folders.js";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };
const EXPECTED = { usual: "passes", pipeline: ["cat/alpha.png"], script: ["cat/alpha.png"] };

const data = folderOf(petsWithAlpha());
const project = newProject();
let browser;

function newProject() {
  const folder = folderOf({ "package.json": '{ "private": true, "type": "module" }' });
  cpSync(new URL("consumer", import.meta.url), folder, { recursive: true });
  return folder;
}

const run = (command, args, cwd = project) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

before(async () => {
  run("npm", ["pack", "--ignore-scripts", "--pack-destination", project], CHECKOUT);
  const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json")));
  run("npm", ["install", "--prefer-offline", "--no-audit", `./batchlens-${version}.tgz`]);
  browser = await launchChromium();
});
after(() => browser?.close());

/** A host that knows nothing of wasm's media type. */
async function host(t, folder) {
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(join(folder, new URL(url, "http://localhost").pathname)).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "application/octet-stream" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function resultOnPage(url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  await page.locator("input").setInputFiles(data);
  return JSON.parse(await page.locator("output:not(:empty)").textContent());
}

test("the tarball is prebuilt, and has no install script", () => {
  const installed = join(project, "node_modules/batchlens");
  const { scripts } = JSON.parse(readFileSync(join(installed, "package.json")));
  assert.deepEqual(
    Object.keys(scripts).filter((name) => name.endsWith("install") || name === "prepare"),
    [],
  );
  for (const path of ["dist/node.js", "dist/www/index.html", "LICENSE-MIT", "LICENSE-APACHE", "docs/cli.md"]) {
    assert.ok(existsSync(join(installed, path)), path);
  }
  for (const path of ["Cargo.toml", "dist/www/assets/libheif.mjs"]) assert.ok(!existsSync(join(installed, path)), path);
});

test("it holds no large file twice", () => {
  const installed = join(project, "node_modules/batchlens");
  const files = readdirSync(installed, { recursive: true }).map((path) => join(installed, path));
  const large = files.filter((path) => statSync(path).size > 500_000);
  assert.equal(new Set(large.map((path) => hash("sha256", readFileSync(path)))).size, large.length);
});

test("its command runs", () => {
  assert.match(run(join(project, "node_modules/.bin/batchlens"), ["audit", data]), /PASSES/);
});

test("Node imports it", () => {
  assert.deepEqual(JSON.parse(run(process.execPath, ["node.js", data])), EXPECTED);
});

test("its types check under strict TypeScript", () => {
  const tsc = join(CHECKOUT, "node_modules/typescript/bin/tsc");
  for (const module of ["nodenext", "preserve"]) {
    const options = ["--strict", "--noEmit", "--module", module, "--target", "es2022", "--lib", "es2022,dom"];
    assert.equal(run(process.execPath, [tsc, ...options, "typed.ts"]), "");
  }
});

test("a plain module script loads it", async (t) => {
  assert.deepEqual(await resultOnPage(`${await host(t, project)}/plain.html`), EXPECTED);
});

test("a Vite build needs no plugin or setting", async (t) => {
  await build({ root: project, configFile: false, logLevel: "error" });
  assert.deepEqual(await resultOnPage(`${await host(t, join(project, "dist"))}/index.html`), EXPECTED);
});

test("nor does Vite's development server", async (t) => {
  const logged = [];
  const log = (message) => logged.push(message);
  const server = await createViteServer({
    root: project,
    configFile: false,
    customLogger: { ...createLogger("silent"), warn: log, warnOnce: log, error: log },
    server: { host: "127.0.0.1" },
  });
  t.after(() => server.close());
  await server.listen();
  assert.deepEqual(await resultOnPage(server.resolvedUrls.local[0]), EXPECTED);
  assert.doesNotMatch(logged.join("\n"), /source ?map/i);
});

test("an install from a git URL builds it", { skip: !process.env.BATCHLENS_SLOW_TESTS && "slow" }, () => {
  const other = newProject();
  run("npm", ["install", "--allow-git=all", "--no-audit", `git+${pathToFileURL(CHECKOUT)}`], other);
  assert.deepEqual(JSON.parse(run(process.execPath, ["node.js", data], other)), EXPECTED);
});
