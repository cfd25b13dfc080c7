import { callScenarios } from './calls.js';
import { connectionScenarios } from './connections.js';
import { itemScenarios } from './items.js';
import { overloadScenarios } from './overload.js';
import { payloadScenarios } from './payloads.js';
import { pressureScenarios } from './pressure.js';
import type { Scenario } from './scenario.js';
import { transferScenarios } from './transfers.js';

export const scenarios: Scenario[] = [
  ...callScenarios,
  ...payloadScenarios,
  ...transferScenarios,
  ...itemScenarios,
  ...pressureScenarios,
  ...overloadScenarios,
  ...connectionScenarios,
];

export function findScenario(name: string): Scenario {
  const scenario = scenarios.find((candidate) => candidate.name === name);
  if (!scenario) throw new Error(`There is no scenario named ${JSON.stringify(name)}`);
  return scenario;
}
