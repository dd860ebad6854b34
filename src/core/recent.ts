/** Makes `key` the newest entry of a cache, and drops the oldest beyond `most`. A Map keeps its order of insertion. */
export function keepRecent<Key, Value>(cache: Map<Key, Value>, key: Key, value: Value, most: number): Value {
  cache.delete(key);
  cache.set(key, value);
  while (cache.size > most) cache.delete(cache.keys().next().value as Key);
  return value;
}
