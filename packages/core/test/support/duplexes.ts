import { Duplex, type DuplexOptions } from 'node:stream';

type Deliver = (chunk: Buffer, to: Duplex, done: () => void) => void;

const atOnce: Deliver = (chunk, to, done) => {
  to.push(chunk);
  done();
};

/** Two Duplexes, each of which reads what the other writes. Destroying one tells the other nothing. */
export function duplexPair(options: DuplexOptions = {}, deliver: Deliver = atOnce): Duplex[] {
  const ends: Duplex[] = [1, 0].map(
    (other) =>
      new Duplex({
        read() {},
        write: (chunk, _encoding, done) => deliver(chunk, ends[other], done),
        // After any chunk that `deliver` has put off.
        final(done) {
          setTimeout(() => {
            ends[other].push(null);
            done();
          }, 1);
        },
        ...options,
      }),
  );
  return ends;
}
