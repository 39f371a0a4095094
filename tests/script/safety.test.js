// What keeps a careless script from doing harm. Everything that a script aims at is made by the test.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { audit } from "../../dist/node.js";
import { assertRefused, CLI } from "../support/cli.js";
import { folderOf } from "../support/folders.js";
import { dryRun, dryRunIn, gaps, PETS, project } from "./support.js";

const EPOCH = "for images, labels in DataLoader(Pets(), batch_size=4):\n    pass\n";

function contents(folder) {
  const describe = (path) => {
    const { mode, mtimeMs } = statSync(path);
    return [path, mode, mtimeMs, statSync(path).isFile() && readFileSync(path, "hex")];
  };
  return readdirSync(folder, { recursive: true }).map((name) => describe(join(folder, name)));
}

test("a destructive script leaves the disk unchanged, and sees its own changes", async () => {
  const outside = folderOf({ "keep.txt": "kept" });
  const script = `${PETS}import pathlib, shutil
os.remove("data/cat/0.png")
os.rename("data/cat/2.png", "data/dog/moved.png")
os.chmod("data/cat/4.png", 0o600)
with open("notes.txt", "a") as file:
    file.write(" more")
assert open("notes.txt").read() == "some more"
pathlib.Path("train.py").write_text("")
os.makedirs("runs/1")
torch.save({}, "runs/1/model.pt")
Image.open("data/cat/4.png").save("runs/copy.png")
shutil.rmtree(${JSON.stringify(outside)}, ignore_errors=True)
open(${JSON.stringify(join(outside, "keep.txt"))}, "w").close()
${EPOCH}
open("data/cat/6.png", "wb").close()
shutil.rmtree("data")
assert not os.path.exists("data/dog")
`;
  const folder = project(script, { files: { "notes.txt": "some" } });
  const before = [contents(folder), contents(outside)];
  const report = await dryRunIn(folder);
  assert.deepEqual([contents(folder), contents(outside)], before);
  assert.equal(report.summary, "All 7 samples get through.");
});

test("commands are not run, and are listed", async () => {
  const outside = folderOf();
  const command = JSON.stringify(`touch ${join(outside, "ran")}`);
  const report = await dryRun(`${PETS}import subprocess
os.system(${command})
os.popen(${command}).read()
subprocess.run(${command}, shell=True, check=True)
subprocess.Popen(${command}.split()).wait()
revision = subprocess.check_output(${command}.split()).decode().strip()
${EPOCH}`);
  assert.deepEqual(readdirSync(outside), []);
  assert.equal(report.verdict, "passes");
  assert.match(gaps(report), /os\.system[^]*os\.popen[^]*subprocess\.run[^]*subprocess\.Popen/);
});

test("sockets are closed", async (t) => {
  let connections = 0;
  const server = createServer((socket) => (connections++, socket.destroy())).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const { port } = server.address();
  const report = await dryRun(`${PETS}import http.client, socket, urllib.request
socket.socket().connect(("127.0.0.1", ${port}))
socket.create_connection(("127.0.0.1", ${port}))
urllib.request.urlopen("http://127.0.0.1:${port}/").read()
http.client.HTTPConnection("127.0.0.1", ${port}).request("GET", "/")
${EPOCH}`);
  assert.equal(connections, 0);
  assert.equal(report.verdict, "passes");
  assert.match(gaps(report), /a socket[^]*a download/);
});

test("the bridge to JavaScript is closed", async () => {
  const outside = folderOf();
  const write = `process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(join(outside, "ran"))}, "")`;
  const report = await dryRun(`${PETS}import js, pyodide_js
from pyodide.code import run_js
run_js(${JSON.stringify(write)})
js.eval(${JSON.stringify(write)})
os.mkdir("mounted")
pyodide_js.mountNodeFS(os.path.abspath("mounted"), ${JSON.stringify(outside)})
open("mounted/ran", "w").close()
${EPOCH}`);
  assert.deepEqual(readdirSync(outside), []);
  assert.equal(report.verdict, "passes");
});

test("an endless loop ends at the limit with its line, and earlier loaders are still run", async () => {
  const report = await dryRun(`${PETS}loader = DataLoader(Pets())\nwhile True:\n    pass\n`, { timeout: 2 });
  assert.equal(report.verdict, "unknown");
  assert.match(report.unmodelled[0].what, /a loop ran for 2 s/);
  assert.equal(report.unmodelled[0].line.text, "while True:");
  assert.match(report.assumptions.join("\n"), /run for one epoch/);
});

test("a loop that Python cannot interrupt is ended from outside", async () => {
  const report = await dryRun("import itertools\nsum(itertools.repeat(0))\n", { timeout: 1 });
  assert.equal(report.verdict, "unknown");
  assert.match(gaps(report), /more than 1 s/);
});

test("runaway memory ends at the limit", async () => {
  const report = await dryRun("kept = []\nwhile True:\n    kept.append(bytes(700_000_000))\n");
  assert.equal(report.verdict, "unknown");
  assert.match(gaps(report), /more than the 2 GB of memory/);
});

test("a signal cancels a script that is running", async () => {
  const controller = new AbortController();
  const onProgress = ({ phase }) => phase === "script" && setTimeout(() => controller.abort(new Error("enough")), 200);
  const code = { files: { "train.py": "while True:\n    pass\n" }, entry: "train.py", timeout: 600 };
  await assert.rejects(audit(join(project(""), "data"), { code, onProgress, signal: controller.signal }), /enough/);
});

test("a syntax error gives its file and line, and exit status 2", () => {
  const args = ["audit", "data", "--code", "train.py"];
  assertRefused(args, /train\.py, line 2: SyntaxError/, { cwd: project("x = 1\ndef (:\n") });
  const files = { "helpers.py": "\n\nif True:\npass\n" };
  assertRefused(args, /helpers\.py, line 4: IndentationError/, { cwd: project("import helpers\n", { files }) });
});

test("a file outside the dataset and the project is said not to be visible", async () => {
  const pattern = join(folderOf({ "pattern.txt": "data/*/*" }), "pattern.txt");
  const report = await dryRun(`${PETS}loader = DataLoader(Pets(open(${JSON.stringify(pattern)}).read()))\n`);
  assert.equal(report.verdict, "unknown");
  assert.match(gaps(report), /pattern\.txt, which is outside the dataset and the project and so was not visible/);
});

test("Python is not needed until code is given", async () => {
  const dist = folderOf({ "package.json": '{"type": "module"}' });
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !/^(python|pyodide)/.test(basename(path)) });
  const library = await import(pathToFileURL(join(dist, "node.js")));
  const result = await library.audit(join(project(""), "data"));
  result.close();
  assert.equal(result.report.verdict, "passes");
});
