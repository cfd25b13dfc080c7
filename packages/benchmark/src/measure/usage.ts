import { performance } from 'node:perf_hooks';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { sum } from '../workload.js';
import { wireBytes } from './wire.js';

const RSS_INTERVAL_MS = 50;

/** What a process, or several added up, used during a run. Sizes are in bytes. */
export interface Usage {
  /** In cores. */
  cpu: number;
  /** Peak resident size. */
  memory: number;
  /** How far the resident size rose during the run. */
  growth: number;
  /** Allocated on the JavaScript heap. */
  allocated: number;
  /** Heap and buffers still held after the run, beyond those held before the first connection. */
  retained: number;
  /** Read and written on the connections that it accepted, or null if they were too many to follow. */
  wire: number | null;
}

export function addUsage(usages: Usage[]): Usage {
  const total = (key: Exclude<keyof Usage, 'wire'>): number => sum(usages.map((usage) => usage[key]));
  return {
    cpu: total('cpu'),
    memory: total('memory'),
    growth: total('growth'),
    allocated: total('allocated'),
    retained: total('retained'),
    wire: usages.some(({ wire }) => wire === null) ? null : sum(usages.map(({ wire }) => wire ?? 0)),
  };
}

/** Heap and buffers that survive a full collection. */
export function heldBytes(): number {
  // The second collection waits for the buffers that the first one frees in the background.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Watches this process until the returned function is called. */
export function watchUsage(heldAtRest: number): () => Usage {
  const rssBefore = process.memoryUsage.rss();
  let memory = rssBefore;
  const sampleMemory = (): void => {
    memory = Math.max(memory, process.memoryUsage.rss());
  };
  const timer = setInterval(sampleMemory, RSS_INTERVAL_MS);
  const collections = new GCProfiler();
  collections.start();
  const heapBefore = getHeapStatistics().used_heap_size;
  const wireBefore = wireBytes() ?? 0;
  const cpuBefore = process.cpuUsage();
  const startedAt = performance.now();

  const stop = (): Omit<Usage, 'retained'> => {
    const { user, system } = process.cpuUsage(cpuBefore);
    const cpu = (user + system) / 1000 / (performance.now() - startedAt);
    const heapGrowth = getHeapStatistics().used_heap_size - heapBefore;
    clearInterval(timer);
    sampleMemory();
    const freed = collections
      .stop()
      .statistics.map((gc) => gc.beforeGC.heapStatistics.usedHeapSize - gc.afterGC.heapStatistics.usedHeapSize);
    const wireAfter = wireBytes();
    const wire = wireAfter === null ? null : wireAfter - wireBefore;
    return { cpu, memory, growth: memory - rssBefore, allocated: heapGrowth + sum(freed), wire };
  };
  return () => ({ ...stop(), retained: heldBytes() - heldAtRest });
}
