// Cures as edits to the script, and the further runs that check them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { petsWithAlpha } from "../support/folders.js";
import { dryRun, dryRunIn, PETS } from "./support.js";

const edits = (report) =>
  report.findings.flatMap(({ fixes }) => fixes).filter(({ change }) => change.kind === "script");
const added = ({ change }) => change.diff.match(/(?<=^\+(?!\+\+)).*/gm).join("\n");
const LOADER = "loader = DataLoader(Pets(), batch_size=3)\n";

for (const [name, edit] of Object.entries({
  "crop-larger-than-image": /RandomCrop\(.*, pad_if_needed=True\)/,
  "last-batch-squeeze": /drop_last=True/,
  "missing-totensor": /\[\*steps, T\.ToTensor\(\)\]/,
  "resize-int-mixed-aspect": /Resize\((.+)\), transforms\.CenterCrop\(\1\)/,
  "tensordict-blank-caption": /\.fillna\(\{"caption": ""\}\)/,
  "truncated-jpeg-in-worker": /LOAD_TRUNCATED_IMAGES = True/,
})) {
  test(`${name} is cured by a checked edit`, async () => {
    const report = await dryRunIn(fileURLToPath(new URL(`../cases/${name}`, import.meta.url)), { checkFixes: true });
    const [first] = edits(report);
    assert.match(added(first), edit);
    assert.ok(first.checked);
  });
}

test("an edit goes to the line that ran, in its own file, and is unchecked until it is run", async () => {
  const files = { "pets.py": `${PETS}def unused(path):\n    return Image.open(path)\n` };
  const options = { data: petsWithAlpha(), files };
  const [fix] = edits(await dryRun(`from pets import *\n${LOADER}`, options));
  assert.deepEqual([fix.change.file, fix.checked], ["pets.py", false]);
  assert.equal(fix.change.text, files["pets.py"].replace("[index]))", '[index]).convert("RGB"))'));
});

test("an edit that does not cure its finding is withdrawn", async () => {
  const script = `${PETS}Image.open("data/cat/0.png")
class Arrays(Pets):
    def __getitem__(self, index):
        opener = Image.open
        return np.array(opener(self.paths[index]))
loader = DataLoader(Arrays(), batch_size=3)
`;
  const report = await dryRun(script, { data: petsWithAlpha(), checkFixes: true });
  assert.equal(report.verdict, "crashes");
  assert.deepEqual(edits(report), []);
});

test("a notebook is edited in its cell", async () => {
  const cells = ["%%bash\nls", PETS, LOADER].map((source) => ({ cell_type: "code", source }));
  const files = { "pets.ipynb": JSON.stringify({ cells }) };
  const [fix] = edits(await dryRun("", { data: petsWithAlpha(), files, entry: "pets.ipynb", checkFixes: true }));
  const sources = JSON.parse(fix.change.text).cells.map(({ source }) => source.join(""));
  assert.equal(sources[0], "%%bash\nls");
  assert.match(sources[1], /Image\.open\(self\.paths\[index\]\)\.convert\("RGB"\)/);
  assert.ok(fix.checked);
});
