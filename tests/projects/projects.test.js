import { fileURLToPath } from "node:url";
import { testCases } from "../cases/judge.js";

testCases(fileURLToPath(new URL(".", import.meta.url)));
