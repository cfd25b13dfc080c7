/** Buckets are a hundredth of a natural logarithm wide, so a percentile is within 0.5% of the truth. */
const BUCKETS_PER_E = 100;
const SMALLEST_MS = 1e-6;

export interface Latency {
  min: number;
  average: number;
  p50: number;
  p99: number;
  max: number;
}

/** A histogram in the form that crosses processes: a latency in ms and its weight, for each bucket. */
export type Buckets = [latency: number, weight: number][];

export class Histogram {
  private readonly weights = new Map<number, number>();

  /** Records a latency in ms that stands for `weight` calls. */
  record(latency: number, weight: number): void {
    const bucket = Math.round(Math.log(Math.max(latency, SMALLEST_MS)) * BUCKETS_PER_E) | 0;
    this.weights.set(bucket, (this.weights.get(bucket) ?? 0) + weight);
  }

  buckets(): Buckets {
    return [...this.weights].map(([bucket, weight]) => [Math.exp(bucket / BUCKETS_PER_E), weight]);
  }
}

/** Merges the histograms of several workers. Gives null when nothing was recorded. */
export function summarize(histograms: Buckets[]): Latency | null {
  const buckets = histograms.flat().sort(([a], [b]) => a - b);
  if (buckets.length === 0) return null;
  const calls = buckets.reduce((total, [, weight]) => total + weight, 0);
  const percentile = (share: number): number => {
    let index = 0;
    for (let seen = buckets[0][1]; seen < share * calls; seen += buckets[index][1]) index++;
    return buckets[index][0];
  };
  return {
    min: percentile(0),
    average: buckets.reduce((total, [latency, weight]) => total + latency * weight, 0) / calls,
    p50: percentile(0.5),
    p99: percentile(0.99),
    max: percentile(1),
  };
}
