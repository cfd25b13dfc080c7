import dns from 'node:dns';
import { isIP, type LookupFunction, type TcpNetConnectOpts } from 'node:net';
import { show } from '../errors.js';
import { clock } from '../platform.js';

type LookupOptions = Partial<Pick<TcpNetConnectOpts, 'lookup' | 'family' | 'hints'>>;

/** Every IP address of a name, asked for as `net.connect` would ask. */
export async function findRecords(name: string, { lookup, family = 0, hints }: LookupOptions): Promise<string[]> {
  const usualHints = family === 0 && process.platform !== 'win32' ? dns.ADDRCONFIG : 0;
  const found = await new Promise<string | dns.LookupAddress[]>((resolve, reject) => {
    const options = { all: true, family, hints: hints ?? usualHints };
    (lookup ?? dns.lookup)(name, options, (error, answer) => (error ? reject(error) : resolve(answer)));
  });
  const records = Array.isArray(found) ? found.map(({ address }) => address) : [found];
  for (const record of records) {
    if (isIP(record) === 0) throw new Error(`the lookup of ${name} gave ${show(record)}, which is no IP address`);
  }
  return records;
}

/** Makes a socket go to these records. It is still dialled by name, which is what TLS checks. */
export function pinnedLookup(records: readonly string[]): LookupFunction {
  const all = records.map((address) => ({ address, family: isIP(address) }));
  return (_name, options, done) =>
    clock.atTickEnd(() => (options.all ? done(null, all) : done(null, all[0].address, all[0].family)), undefined);
}
