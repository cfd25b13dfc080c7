import { scenarios } from './scenarios/index.js';
import type { Scenario } from './scenarios/scenario.js';
import { type Suite, suites } from './suites/index.js';

export interface Selection {
  filter: string[];
  exclude: string[];
}

/** A scenario, and the suites that will run it. */
export interface Heat {
  scenario: Scenario;
  suites: Suite[];
  /** Suites that run more rounds than the others. */
  repeated?: { suites: string[]; rounds: number };
}

export function roundsOf({ repeated }: Heat, suite: string, rounds: number): number {
  return repeated?.suites.includes(suite) ? Math.max(rounds, repeated.rounds) : rounds;
}

/** A pattern matches when each of its words is found in `suite/scenario`, in any letter case. */
export function isSelected(suite: string, scenario: string, { filter, exclude }: Selection): boolean {
  const name = `${suite}/${scenario}`;
  const matches = (pattern: string): boolean =>
    pattern
      .toLowerCase()
      .split(/\s+/)
      .every((word) => name.includes(word));
  return (filter.length === 0 || filter.some(matches)) && !exclude.some(matches);
}

export function isHeadline(suite: Suite, scenario: Scenario): boolean {
  return Boolean(suite.headline && scenario.headline);
}

/** Pairs each scenario with the wanted suites that can run it. Loads only the drivers of those. */
export async function plan(isWanted: (suite: Suite, scenario: Scenario) => boolean): Promise<Heat[]> {
  const heats: Heat[] = [];
  for (const scenario of scenarios) {
    const able: Suite[] = [];
    for (const suite of suites) {
      if (!isWanted(suite, scenario) || scenario.except?.test(suite.name)) continue;
      if (suite.only && !suite.only.includes(scenario.name)) continue;
      const { supports } = await suite.load();
      if (scenario.needs.every((operation) => supports.includes(operation))) able.push(suite);
    }
    if (able.length > 0) heats.push({ scenario, suites: able });
  }
  return heats;
}
