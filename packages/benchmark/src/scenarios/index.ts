import { callScenarios } from './calls';
import { connectionScenarios } from './connections';
import { itemScenarios } from './items';
import { payloadScenarios } from './payloads';
import { pressureScenarios } from './pressure';
import type { Scenario } from './scenario';
import { transferScenarios } from './transfers';

export const scenarios: Scenario[] = [
  ...callScenarios,
  ...payloadScenarios,
  ...transferScenarios,
  ...itemScenarios,
  ...pressureScenarios,
  ...connectionScenarios,
];

export function findScenario(name: string): Scenario {
  const scenario = scenarios.find((candidate) => candidate.name === name);
  if (!scenario) throw new Error(`There is no scenario named ${JSON.stringify(name)}`);
  return scenario;
}
