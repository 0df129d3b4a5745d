/** `current`, with the names gained and lost on the way from `from` to `to`. One that returns takes its old place. */
export function namesOnto(current: readonly string[], from: readonly string[], to: readonly string[]): string[] {
  const [had, wanted] = [new Set(from), new Set(to)];
  const names = current.filter((name) => wanted.has(name) || !had.has(name));
  let place = names.length;
  for (const name of to.toReversed()) {
    const at = names.indexOf(name);
    if (at !== -1) place = at;
    else if (!had.has(name)) names.splice(place, 0, name);
  }
  return names;
}
