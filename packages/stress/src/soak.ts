import { runCommand } from './command.js';
import { soak } from './soak/soak.js';

const USAGE = `Usage: npm run soak -- [options]
  --time <duration>  how long to run, such as 30s or 5m (1m)
  --seed <seed>      picks the traffic and the kills, though not how processes are timed (1)`;

void runCommand(USAGE, ['seed', 'time'], ({ seed = 1, time = 60_000 }) => soak(seed, time));
