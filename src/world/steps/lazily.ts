/** `values`, with a further key for each of `makers`, whose value is made when it is first read. */
export function lazily<Result>(values: object, makers: readonly (readonly [string, () => unknown])[]): Result {
  const result = { ...values };
  for (const [key, make] of makers) {
    const get = (): unknown => Object.getOwnPropertyDescriptor(settle(make()), key)?.value;
    const settle = (value: unknown): object => Object.defineProperty(result, key, { value, writable: true });
    Object.defineProperty(result, key, { enumerable: true, configurable: true, get, set: settle });
  }
  return result as Result;
}
