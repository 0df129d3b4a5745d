/** Every place in a JSON value with its type, as in "servers[].tools[].tokens: number". Each is also given without its type. */
export function keyPaths(value: unknown, place = ''): string[] {
  if (value === null) return [place, `${place}: null`];
  const own = [place, `${place}: ${Array.isArray(value) ? 'array' : typeof value}`];
  if (Array.isArray(value)) return [...own, ...value.flatMap((item) => keyPaths(item, `${place}[]`))];
  if (typeof value !== 'object') return own;
  return [...own, ...Object.entries(value).flatMap(([key, item]) => keyPaths(item, place ? `${place}.${key}` : key))];
}
