import { distance } from 'fastest-levenshtein';
import type { Shape } from './shape.ts';

// Most servers drop an argument that they do not know. A model that guessed `dry_run` for `dryRun` would write the file.

const MAX_DEPTH = 6;
const MAX_COMPARED = 200;

const letters = (name: string): string =>
  name
    .slice(0, MAX_COMPARED)
    .toLowerCase()
    .replace(/[\s_-]/g, '');

function nearestField(name: string, shape: Shape): string | undefined {
  const gaps = [...shape.fields.keys()].map((field) => ({ field, gap: distance(letters(name), letters(field)) }));
  return gaps.sort((a, b) => a.gap - b.gap)[0]?.field;
}

/** Names the first argument, however deep, that the schema does not declare. */
export function undeclaredIn(value: unknown, shape: Shape, path: readonly string[] = []): string | null {
  if (typeof value !== 'object' || value === null || path.length > MAX_DEPTH) return null;
  for (const [name, inner] of Object.entries(value)) {
    const field = Array.isArray(value) ? shape.items : shape.fields.get(name);
    if (field) {
      const cause = typeof inner === 'object' ? undeclaredIn(inner, field, [...path, name]) : null;
      if (cause) return cause;
    } else if (!shape.isOpen) {
      const nearest = nearestField(name, shape);
      const place = JSON.stringify([...path, name].join('/').slice(0, MAX_COMPARED));
      return `There is no argument ${place}.${nearest === undefined ? '' : ` The nearest is ${JSON.stringify(nearest)}.`}`;
    }
  }
  return null;
}
