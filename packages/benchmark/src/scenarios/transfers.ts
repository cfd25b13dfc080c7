import { join } from 'node:path';
import type { SourceFile } from '../driver.js';
import { diskFile, KiB, MiB, memoryFile, repeatedChunks, sum } from '../workload.js';
import { byteRate, type Context, itemRate, repeat, type Scenario } from './scenario.js';

const SMALL_FILES = 100;
const SMALL_CHUNKS = 4096;
const LARGE_CHUNKS = 256;
const DISTANT_FILE_SIZE = 256 * MiB;

function sendFiles(create: (context: Context) => Promise<SourceFile[]>): Pick<Scenario, 'needs' | 'prepare'> {
  return repeat('files', async (context) => {
    const files = await create(context);
    const size = sum(files.map((file) => file.size));
    return { inputs: [files], call: (client) => client.files(files), check: (received) => received === size };
  });
}

function sendStream(chunkSize: number, chunks: number): Pick<Scenario, 'needs' | 'prepare'> {
  return repeat('stream', () => ({
    inputs: [repeatedChunks(chunkSize, chunks)],
    call: (client, source) => client.stream(source),
    check: (received, source) => received === source.size,
  }));
}

export const transferScenarios: Scenario[] = [
  {
    name: 'file-memory',
    about: 'A 1 MiB file from memory',
    concurrency: 8,
    figure: byteRate(MiB),
    ...sendFiles(async () => [memoryFile('file.bin', MiB)]),
  },
  {
    name: 'file-disk',
    about: 'A 1 MiB file from disk',
    concurrency: 8,
    figure: byteRate(MiB),
    headline: true,
    ...sendFiles(async ({ folder }) => [await diskFile(join(folder, `${process.pid}.bin`), 'file.bin', MiB)]),
  },
  {
    name: 'small-files',
    about: `${SMALL_FILES} files of 1 KiB in each call`,
    concurrency: 4,
    figure: itemRate(SMALL_FILES, 'files/s'),
    ...sendFiles(async () => Array.from({ length: SMALL_FILES }, (_, index) => memoryFile(`${index}.bin`, KiB))),
  },
  {
    name: 'file-50ms',
    about: 'One 256 MiB file through a proxy that adds 50 ms of round trip',
    concurrency: 1,
    figure: byteRate(DISTANT_FILE_SIZE),
    line: { roundTrip: 50 },
    // A grpc-js server cannot widen its 64 KiB window, so one file would take minutes. ws refuses so large a message.
    except: /^(grpc|ws)/,
    ...sendFiles(async () => [memoryFile('file.bin', DISTANT_FILE_SIZE)]),
  },
  {
    name: 'stream-64b',
    about: 'A stream of 64-byte chunks',
    concurrency: 1,
    figure: itemRate(SMALL_CHUNKS, 'chunks/s'),
    // A bare pipe makes a system call for each chunk, and so is no ceiling here.
    except: /^net/,
    ...sendStream(64, SMALL_CHUNKS),
  },
  {
    name: 'stream-64k',
    about: 'A stream of 64 KiB chunks',
    concurrency: 1,
    figure: byteRate(64 * KiB * LARGE_CHUNKS),
    headline: true,
    ...sendStream(64 * KiB, LARGE_CHUNKS),
  },
];
