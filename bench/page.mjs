// Timing the page in Chromium, from a real drop. Times are taken inside the page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium } from "../scripts/setup.mjs";
import { stop } from "../scripts/tools.mjs";
import { WORKERS } from "./measure.mjs";

/** @typedef {import("playwright-core").Page} Page */

const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const PATIENCE_MS = 30 * 60_000;
const ALL_READ = '[data-verdict][data-pending="0"]';
const ALL_DECODED = '[data-verdict][data-pending="0"][data-checked="pixels"]';

/**
 * Lends a tab on the served page, in a browser of its own.
 * @template Result
 * @param {(page: Page) => Promise<Result>} use
 */
async function withPage(use) {
  const executablePath = (await findChromium()) ?? stop("The page's rows need Chromium.");
  const server = spawn(process.execPath, ["dist/cli.js", "serve", "--port=0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [url = ""] = /http\S+/.exec(String(await once(server.stdout, "data"))) ?? [];
    const browser = await chromium.launch({ executablePath, args: FLAGS });
    try {
      const page = await browser.newPage({ serviceWorkers: "block" });
      page.setDefaultTimeout(PATIENCE_MS);
      await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), WORKERS);
      await page.goto(url, { waitUntil: "networkidle" });
      return await use(page);
    } finally {
      await browser.close();
    }
  } finally {
    server.kill();
  }
}

/**
 * The page's clock, in seconds, at the moment when `selector` matches.
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<number>}
 */
function timeOf(page, selector) {
  return page.evaluate(
    (wanted) =>
      new Promise((resolve) => {
        const observer = new MutationObserver(check);
        function check() {
          if (!document.querySelector(wanted)) return;
          observer.disconnect();
          resolve(performance.now() / 1000);
        }
        observer.observe(document, { subtree: true, childList: true, attributes: true });
        check();
      }),
    selector,
  );
}

/**
 * Drops a folder, and gives the page's clock just before.
 * @param {Page} page
 * @param {string} folder
 */
async function drop(page, folder) {
  const session = await page.context().newCDPSession(page);
  const event = { x: 40, y: 40, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  await session.send("Input.dispatchDragEvent", { ...event, type: "dragEnter" });
  await session.send("Input.dispatchDragEvent", { ...event, type: "dragOver" });
  const now = await timeOf(page, "body");
  await session.send("Input.dispatchDragEvent", { ...event, type: "drop" });
  return now;
}

/** @param {string} folder */
export function timeBarePage(folder) {
  return withPage(async (page) => {
    await page.route("**/bare", (route) => route.fulfill({ path: "bench/bare.html" }));
    await page.goto(`${page.url()}bare`);
    const dropped = await drop(page, folder);
    return (await timeOf(page, "[data-done]")) - dropped;
  });
}

/**
 * From the keystroke to the new verdict, in seconds.
 * @param {Page} page
 * @param {number} batchSize
 */
async function timeEdit(page, batchSize) {
  const busy = timeOf(page, '[data-verdict][aria-busy="true"]');
  const settled = busy.then(() => timeOf(page, '[data-verdict][aria-busy="false"]'));
  const typed = await page.locator('input[name="batch_size"]').evaluate((input, value) => {
    /** @type {HTMLInputElement} */ (input).value = String(value);
    const now = performance.now() / 1000;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return now;
  }, batchSize);
  return (await settled) - typed;
}

/** @param {Page} page */
async function browse(page) {
  const settled = () => page.locator('.grid[aria-busy="false"]').waitFor();
  await page.locator('[data-chart="channels"] .bar').first().click();
  for (const text of ["01", ""]) {
    await page.locator('input[type="search"]').fill(text);
    await settled();
  }
  for (let step = 1; step <= 20; step++) {
    await page
      .locator("[data-grid]")
      .evaluate((grid, share) => (grid.scrollTop = grid.scrollHeight * share), step / 20);
    await page.waitForTimeout(50);
  }
  await settled();
}

/** @param {Page} page */
async function exportManifest(page) {
  await page.getByRole("button", { name: "Export", exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator(".menu button", { hasText: "manifest.csv" }).click(),
  ]);
  return statSync(await download.path()).size;
}

/**
 * Samples the memory of all the browser's processes, counting shared pages once. Linux only.
 * @param {Page} page
 */
async function watchMemory(page) {
  const session = await /** @type {import("playwright-core").Browser} */ (
    page.context().browser()
  ).newBrowserCDPSession();
  let peak = 0;
  const sample = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const kilobytes = processInfo.map(
      ({ id }) => /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))?.[1],
    );
    peak = Math.max(peak, kilobytes.reduce((sum, each) => sum + Number(each), 0) / 1024);
  };
  const timer = setInterval(() => sample().catch(() => {}), 1000).unref();
  return () => (clearInterval(timer), peak || NaN);
}

/**
 * Drops a folder, waits for both passes, edits the pipeline, browses and exports.
 * @param {string} folder
 */
export function timePage(folder) {
  return withPage(async (page) => {
    const longest = await page.evaluateHandle(() => {
      const task = { milliseconds: 0 };
      new PerformanceObserver((list) => {
        task.milliseconds = Math.max(task.milliseconds, ...list.getEntries().map((entry) => entry.duration));
      }).observe({ type: "longtask" });
      return task;
    });
    const peakMegabytes = await watchMemory(page);
    const dropped = await drop(page, folder);
    const structure = (await timeOf(page, ALL_READ)) - dropped;
    const full = (await timeOf(page, ALL_DECODED)) - dropped;
    const edits = [];
    for (const batchSize of [20, 40, 50]) {
      await page.waitForTimeout(1000);
      edits.push(await timeEdit(page, batchSize));
    }
    await browse(page);
    const longestTask = (await longest.jsonValue()).milliseconds;
    const manifestBytes = await exportManifest(page);
    const edit = edits.toSorted((a, b) => a - b)[1] ?? NaN;
    return { structure, full, edit, longestTask, manifestBytes, megabytes: peakMegabytes() };
  });
}

/**
 * Drops a folder, and gives the seconds to its full report, and the browser's memory before and at its peak.
 * @param {string} folder
 */
export function timeDrop(folder) {
  return withPage(async (page) => {
    const idleMegabytes = await watchMemory(page);
    await page.waitForTimeout(1500);
    const idle = idleMegabytes();
    const peakMegabytes = await watchMemory(page);
    const dropped = await drop(page, folder);
    const seconds = (await timeOf(page, ALL_DECODED)) - dropped;
    await page.waitForTimeout(1500);
    return { seconds, idle, megabytes: peakMegabytes() };
  });
}
