import { type Heat, isHeadline } from '../plan.js';
import { suites as allSuites } from '../suites/index.js';
import { align } from './format.js';

/** What `--list` prints. */
export function renderList(heats: Heat[], asJson = false): string {
  if (asJson) {
    const rows = heats.flatMap(({ scenario, suites }) =>
      suites.map((suite) => ({ suite: suite.name, scenario: scenario.name, headline: isHeadline(suite, scenario) })),
    );
    return JSON.stringify(rows, null, 2);
  }
  const section = (lines: string[][]): string[] =>
    align(lines, () => true).map((cells) => `  ${cells.join('  ')}`.trimEnd());
  const used = allSuites.filter((suite) => heats.some(({ suites }) => suites.includes(suite)));
  const scenarioLines = heats.flatMap(({ scenario, suites }) => [
    [scenario.name, scenario.about],
    ['', `  ${suites.map((suite) => suite.name + (isHeadline(suite, scenario) ? '*' : '')).join(' ')}`],
  ]);
  return [
    'Suites:',
    ...section(used.map(({ name, about }) => [name, about])),
    '',
    'Scenarios, with their suites (* is in the default run):',
    ...section(scenarioLines),
  ].join('\n');
}
