// The page holds a copy of each large file of the library's. The library is pointed at that, which halves the package.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const LARGE_BYTES = 500_000;

/** @param {string} folder */
function largeFiles(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => statSync(`${folder}/${path}`).size > LARGE_BYTES);
}

export function shareAssetsWithPage() {
  const all = largeFiles("dist");
  const pages = all.filter((path) => path.startsWith("www/"));
  const contents = new Map(all.map((path) => [path, readFileSync(`dist/${path}`)]));
  const scripts = readdirSync("dist").filter((name) => name.endsWith(".js"));
  for (const [path, bytes] of contents) {
    const copy = pages.includes(path) ? undefined : pages.find((other) => contents.get(other)?.equals(bytes));
    if (copy === undefined) continue;
    for (const script of scripts) {
      const text = readFileSync(`dist/${script}`, "utf8");
      writeFileSync(`dist/${script}`, text.replaceAll(`new URL("./${path}"`, `new URL("./${copy}"`));
    }
    rmSync(`dist/${path}`);
  }
}
