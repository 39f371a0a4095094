// Prints the path of a Python that can write the datasets on which a build is scored.
import { join } from "node:path";
import { ensurePythonPackages } from "./setup.mjs";

console.log(join(ensurePythonPackages("scoring", "scripts/scoring-requirements.txt"), "python"));
