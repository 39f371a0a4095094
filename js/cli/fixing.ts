// Applying fixes to the simulation, and the script's edits as a patch.

import { readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { LiveAudit, Simulation } from "../audit.ts";
import { InputError } from "../errors.ts";
import { withFix } from "../fixes.ts";
import type { Fix, ReportedFinding } from "../generated/core.js";
import { loadTools } from "./tools.ts";

/** One cure can bring another fault to light, but not without end. */
const MOST_EDITS = 8;

export class Fixer {
  readonly #live: LiveAudit;
  #simulation: Simulation;

  constructor(live: LiveAudit, simulation: Simulation) {
    this.#live = live;
    this.#simulation = simulation;
  }

  /** Applies the first fix of this name that the report offers. */
  async apply(name: string): Promise<void> {
    const offers = await this.#offers();
    const offer = offers.find(({ fix }) => fix.name === name);
    if (offer) return this.#take(offer.simulation);
    const names = [...new Set(offers.flatMap(({ fix }) => fix.name ?? []))];
    throw new InputError(
      `--fix ${name} is not on offer here. ${names.length > 0 ? `These are: ${names.join(", ")}.` : "None can be applied."}`,
    );
  }

  /** The edits that have been applied or, if none has, each finding's first checked edit. */
  async patch(): Promise<string> {
    if (!this.#simulation.code) throw new InputError("A patch is made to a script, so it needs --code.");
    const rounds = this.#simulation.applied ? 0 : MOST_EDITS;
    for (let round = 0; round < rounds; round++) {
      const offer = (await this.#offers()).find(({ fix }) => fix.checked && fix.change.kind === "script");
      if (!offer) break;
      await this.#take(offer.simulation);
    }
    const { files, directory = "." } = this.#simulation.code;
    const diffs = Object.entries(files).map(([file, text]) => {
      const path = join(directory, file);
      return loadTools().patch(relative(".", path).replaceAll(sep, "/"), readFileSync(path, "utf8"), text as string);
    });
    if (diffs.length === 0) throw new InputError("There is no patch: no edit to the script is offered and checked.");
    return `Fixes: ${this.#simulation.applied?.join("; ")}.\n\n${diffs.join("")}`;
  }

  async #offers(): Promise<{ fix: Fix; simulation: Simulation }[]> {
    const report = await this.#live.engine.session.report();
    const offersOf = (finding: ReportedFinding): { fix: Fix; simulation: Simulation }[] =>
      finding.fixes.flatMap((fix) => {
        const simulation = withFix(this.#simulation, report, finding, fix);
        return simulation ? [{ fix, simulation }] : [];
      });
    return report.findings.flatMap(offersOf);
  }

  async #take(simulation: Simulation): Promise<void> {
    await this.#live.simulate(simulation);
    this.#simulation = simulation;
  }
}
