// Writes docs/modelled.md from the stand-ins.
import { writeFileSync } from "node:fs";
import { functionBesideStandins } from "./standins.mjs";

const markdown = await functionBesideStandins("scripts/list_modelled.py", "markdown");
writeFileSync(new URL("../docs/modelled.md", import.meta.url), markdown());
