/** The first so many different values of an attribute. Each value makes series, which an SDK keeps for ever. */
export class Allowance {
  private readonly values = new Set<string>();

  constructor(private readonly size: number) {}

  has(value: string): boolean {
    return this.values.has(value);
  }

  /** Returns whether the value has a place, which it takes if one is free. */
  admit(value: string): boolean {
    if (this.values.size < this.size) this.values.add(value);
    return this.has(value);
  }
}
