import { Engine } from "../engine.ts";
import { type Command, onlyPath, parse, SCAN_HELP, SCAN_OPTIONS, scanOptions } from "./arguments.ts";
import { print, printable, printableJson, showProgress } from "./terminal.ts";

const FILES_PER_PAGE = 2000;

export const probe: Command = {
  summary: "Show each file as nine Python loaders see it",
  help: `Usage: batchlens probe PATH [options]

Shows what Pillow, OpenCV, torchvision, scikit-image and imageio make of one file,
or of every file in a folder or an archive.

  --json                  One line of JSON for each file
${SCAN_HELP}`,

  async run(args) {
    const { values, positionals } = parse(args, { ...SCAN_OPTIONS, json: { type: "boolean" } });
    const path = onlyPath(positionals, "probe");
    const { json = false, quick } = values;
    const engine = new Engine({ ...scanOptions(values), onProgress: showProgress });
    await engine.open(await engine.list(path));
    await engine.scanAll(!quick);
    for (let start = 0; ; start += FILES_PER_PAGE) {
      const files = await engine.session.call("probe", start, FILES_PER_PAGE, json);
      if (files.length === 0) return 0;
      await print((json ? printableJson : printable)(files.join("\n")));
    }
  },
};
