import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { stringsOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import type { Approvals } from '../kit/documented/description.ts';
import { pathsIn } from '../kit/documented/places.ts';
import { matchesGlob } from '../kit/rules/names.ts';

export function approvals(site: Site): Approvals {
  const fileIn = (folder: string): string[] => [site.paths.join(folder, '.cursor', 'permissions.json')];
  const allowed = pathsIn(site, { user: fileIn(site.environment.home), project: fileIn(site.project) }).flatMap(
    (file) => stringsOf(valueAt(site.files.json(file).value, 'mcpAllowlist')),
  );
  const isAllowed = ({ server, name }: ToolRef): boolean =>
    allowed.some((pattern) => matchesGlob(pattern.toLowerCase(), `${server}:${name}`.toLowerCase(), false));
  return { autonomyOf: (tool) => ({ autonomy: isAllowed(tool) ? 'runs' : 'asks' }) };
}
