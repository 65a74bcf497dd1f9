/** Works a result out once for all views, and again if a `prepare` hook has added rows in place. */
export function once<Key extends object, Value>(
  rows: (key: Key) => number,
  compute: (key: Key) => Value,
) {
  const memo = new WeakMap<Key, { rows: number; value: Value }>();
  return (key: Key): Value => {
    let entry = memo.get(key);
    if (entry?.rows !== rows(key))
      memo.set(key, (entry = { rows: rows(key), value: compute(key) }));
    return entry.value;
  };
}
