/** The items of an iterable, and the error that ended them, if one did. */
export async function drain<Item>(items: AsyncIterable<Item>) {
  const values: Item[] = [];
  try {
    for await (const item of items) values.push(item);
    return { values, error: undefined };
  } catch (error) {
    return { values, error };
  }
}

export async function gather<Item>(items: AsyncIterable<Item>) {
  const { values, error } = await drain(items);
  if (error !== undefined) throw error;
  return values;
}
