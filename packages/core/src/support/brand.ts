type Class = { readonly prototype: object };

export const markOf = (name: string): symbol => Symbol.for(`sockety.${name}`);

/**
 * Makes `instanceof` accept the instances of another copy of this package too, as a shared library may bring one.
 * Returns the mark that they carry.
 */
export function brand(type: Class, name: string): symbol {
  const mark = markOf(name);
  Object.defineProperty(type.prototype, mark, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: Class, value: Record<symbol, unknown> | null | undefined): boolean {
      // A program's own subclass inherits this method, and must not take its siblings for its own.
      return this === type
        ? value?.[mark] === true
        : Object.prototype.isPrototypeOf.call(this.prototype, value as object);
    },
  });
  return mark;
}
