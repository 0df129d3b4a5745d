/** Works a result out once for each value, which must not change afterwards, and forgets it with the value. */
export function once<Value extends object, Result>(work: (value: Value) => Result): (value: Value) => Result {
  const results = new WeakMap<Value, Result>();
  return (value) => {
    if (!results.has(value)) results.set(value, work(value));
    return results.get(value) as Result;
  };
}
