import { fileURLToPath } from "node:url";
import { testCases } from "./judge.js";

testCases(fileURLToPath(new URL(".", import.meta.url)));
