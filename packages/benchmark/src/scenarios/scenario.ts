import type { Driver, Endpoint, Operation, Operations } from '../driver.js';
import type { Measurement } from '../measure/measurement.js';
import type { Meter } from '../measure/meter.js';
import type { Line } from '../processes/line-proxy.js';
import type { RoundSettings } from '../round.js';

/** The number by which a scenario ranks its suites. */
export interface Figure {
  unit: string;
  lowerIsBetter?: boolean;
  of(measurement: Measurement): number;
}

/** What one client worker is given. */
export interface Context {
  driver: Driver;
  /** One for each connection to open. */
  endpoints: Endpoint[];
  concurrency: number;
  /** For temporary files. */
  folder: string;
}

/** Runs until the meter stops. It is called for the warm-up, and again to measure. */
export type Load = (meter: Meter, warming: boolean) => Promise<unknown>;

export interface Scenario {
  name: string;
  about: string;
  /** How the load is made, where that is not by keeping calls in flight. */
  manner?: string;
  needs: Operation[];
  /** Calls in flight for each client, unless the user chooses. */
  concurrency: number;
  /** Settings that are the point of the scenario, and so not the user's to choose. */
  fixed?: Partial<RoundSettings>;
  /** The limits of the server's process, in bytes. */
  serverMemory?: { heap: number; resident: number };
  figure: Figure;
  /** Whether the default run has it. */
  headline?: boolean;
  /** A scenario against which each suite's own figure is compared. */
  reference?: string;
  /** Puts a proxy before the servers that stands for this network. */
  line?: Line;
  /** Leaves out suites that have the operations, but no place here. */
  except?: RegExp;
  prepare(context: Context): Promise<Load>;
}

export const callRate: Figure = { unit: 'calls/s', of: ({ qps }) => qps };

export function byteRate(bytesPerCall: number): Figure {
  return { unit: 'MB/s', of: ({ qps }) => (qps * bytesPerCall) / 1e6 };
}

export function itemRate(itemsPerCall: number, unit: string): Figure {
  return { unit, of: ({ qps }) => qps * itemsPerCall };
}

export function connect(driver: Driver, endpoint: Endpoint): Promise<Operations> {
  if (!('connect' in driver)) throw new Error('A load generator has no connections to lend');
  return driver.connect(endpoint);
}

export function connectAll({ driver, endpoints }: Context): Promise<Operations[]> {
  return Promise.all(endpoints.map((endpoint) => connect(driver, endpoint)));
}

export interface Exchange<Target, Input, Output> {
  /** Used in turn. */
  inputs: readonly Input[];
  call(target: Target, input: Input): Promise<Output>;
  check(output: Output, input: Input): boolean;
}

/** Keeps `concurrency` calls in flight, spread over the targets, until the meter stops. */
export function closedLoop<Target, Input, Output>(
  meter: Meter,
  targets: Target[],
  concurrency: number,
  { inputs, call, check }: Exchange<Target, Input, Output>,
): Promise<unknown> {
  const runLane = async (lane: number): Promise<void> => {
    // With more targets than lanes, a lane takes several in turn.
    const step = targets.length > concurrency ? concurrency : 0;
    let target = lane % targets.length;
    let next = lane % inputs.length;
    do {
      const input = inputs[next];
      const began = meter.begin();
      try {
        if (check(await call(targets[target], input), input)) meter.succeed(began);
        else meter.fail('Wrong answer');
      } catch (error) {
        meter.fail(error);
      }
      if (++next === inputs.length) next = 0;
      if (step > 0) target = (target + step) % targets.length;
    } while (meter.running);
  };
  return Promise.all(Array.from({ length: concurrency }, (_, lane) => runLane(lane)));
}

type Call<Input, Output> = Exchange<Operations, Input, Output>;

/** The `needs` and `prepare` of a scenario that repeats one operation. */
export function repeat<Input, Output>(
  operation: Operation,
  describe: (context: Context) => Call<Input, Output> | Promise<Call<Input, Output>>,
): Pick<Scenario, 'needs' | 'prepare'> {
  return {
    needs: [operation],
    async prepare(context) {
      const { driver, endpoints, concurrency } = context;
      const exchange = await describe(context);
      if ('generate' in driver) {
        return (meter) => driver.generate({ operation, inputs: exchange.inputs, endpoints, concurrency }, meter);
      }
      const clients = await connectAll(context);
      return (meter) => closedLoop(meter, clients, concurrency, exchange);
    },
  };
}

/** The `inputs` of an operation that takes none. */
export const NO_INPUT = [undefined] as const;

export const codeCall: Call<undefined, unknown> = {
  inputs: NO_INPUT,
  call: (client) => client.code(),
  check: (code) => code === 0,
};
