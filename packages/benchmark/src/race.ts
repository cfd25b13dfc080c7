import type { Measurement } from './measure/measurement.js';
import { type Heat, roundsOf } from './plan.js';
import { messageOf } from './processes/link.js';
import type { OpenServers } from './processes/servers.js';
import type { Ratio, Result, Row, Settings, Table } from './results.js';
import { type RoundSettings, runRound } from './round.js';
import { findScenario } from './scenarios/index.js';
import type { Figure } from './scenarios/scenario.js';
import { findSuite } from './suites/index.js';
import { sum } from './workload.js';

function summarizeRounds(measurements: Measurement[], figure: Figure): Result {
  const median = measurements.toSorted((a, b) => figure.of(a) - figure.of(b))[measurements.length >> 1];
  const succeeded = sum(measurements.map((measurement) => measurement.succeeded));
  const failed = sum(measurements.map((measurement) => measurement.failed));
  return {
    figure: figure.of(median),
    rounds: measurements.map(figure.of),
    successRate: succeeded / Math.max(1, succeeded + failed),
    firstError: measurements.find((measurement) => measurement.firstError)?.firstError,
    measurement: median,
  };
}

/** Runs one scenario. The suites take turns in each round, so that a busy spell on the machine hits them alike. */
export async function race(
  heat: Heat,
  settings: Settings,
  openServers: OpenServers,
  onRound: (name: string) => void,
): Promise<Table> {
  const { scenario, suites } = heat;
  const roundSettings: RoundSettings = {
    ...settings,
    concurrency: settings.concurrency ?? scenario.concurrency,
    connections: settings.connections ?? settings.servers,
    ...scenario.fixed,
  };
  const rows = suites.map(({ name, kind, transport }): Row => ({ suite: name, kind, transport }));
  const measurements = rows.map((): Measurement[] => []);
  const rounds = rows.map(({ suite }) => roundsOf(heat, suite, settings.rounds));
  for (let round = 0; round < Math.max(...rounds); round++) {
    for (const [index, row] of rows.entries()) {
      if (round >= rounds[index]) continue;
      onRound(`${row.suite}/${scenario.name}`);
      if (row.error !== undefined) continue;
      try {
        measurements[index].push(await runRound(row.suite, scenario.name, roundSettings, openServers));
      } catch (error) {
        row.error = messageOf(error);
      }
    }
  }
  for (const [index, row] of rows.entries()) {
    if (row.error === undefined) row.result = summarizeRounds(measurements[index], scenario.figure);
  }
  const { unit, lowerIsBetter = false } = scenario.figure;
  const { name, about, manner } = scenario;
  const { concurrency, connections } = roundSettings;
  return { scenario: name, about, manner, unit, lowerIsBetter, concurrency, connections, rows };
}

/** Fills in the ratios of a table. Encrypted rows are compared only with encrypted peers, and plain with plain. */
export function addRatios(table: Table, earlier: Table[]): void {
  const referenceScenario = findScenario(table.scenario).reference;
  const referenceTable = earlier.find(({ scenario }) => scenario === referenceScenario);

  for (const { suite, transport, result } of table.rows) {
    if (!result) continue;
    const ratiosTo = (rows: Row[], label?: string): Ratio[] =>
      rows
        .map(({ suite: to, result: other }) => {
          const ratio = result.figure / (other?.figure ?? Number.NaN);
          return { to: label ?? to, ratio: table.lowerIsBetter ? 1 / ratio : ratio };
        })
        .filter(({ ratio }) => Number.isFinite(ratio));

    const peers = table.rows.filter(
      (row) => row.kind === 'peer' && (row.transport === 'tls') === (transport === 'tls'),
    );
    [result.bestPeer] = ratiosTo(peers).sort((a, b) => a.ratio - b.ratio);
    [result.reference] = referenceTable
      ? ratiosTo(
          referenceTable.rows.filter((row) => row.suite === suite),
          referenceTable.scenario,
        )
      : ratiosTo(table.rows.filter((row) => row.suite === findSuite(suite).reference));
  }
}
