import type { ToolRef } from '../../../shared/inventory/inventory.ts';
import { entriesOf, valueAt } from '../../base/json.ts';
import type { Site } from '../kit/client.ts';
import type { Approvals } from '../kit/documented/description.ts';
import { pathsIn } from '../kit/documented/places.ts';
import { locate } from './locations.ts';

/** A setting has `server/tool`, `server/*` or `tool`. The part before the slash need not be the entry's name. */
const names = (text: string, { server, name }: ToolRef): boolean =>
  text === `${server}/*` || text === name || text.endsWith(`/${name}`);

export function approvals(site: Site): Approvals {
  const { join } = site.paths;
  const { profile } = locate(site);
  const setting = (file: string, key: string): unknown => valueAt(site.files.json(file).value, key);
  const user = [join(profile, 'settings.json')];
  const approvesAll = pathsIn(site, { user }).some((file) => setting(file, 'chat.tools.global.autoApprove') === true);
  const alwaysAsked = pathsIn(site, { user, project: [join(site.project, '.vscode', 'settings.json')] }).flatMap(
    (file) =>
      entriesOf(setting(file, 'chat.tools.eligibleForAutoApproval'))
        .filter(([, eligible]) => eligible === false)
        .map(([text]) => text),
  );
  return {
    autonomyOf(tool, entry): ReturnType<Approvals['autonomyOf']> {
      if (alwaysAsked.some((reference) => names(reference, tool))) return { autonomy: 'asks' };
      if (approvesAll || (entry.sandboxEnabled === true && site.environment.platform !== 'win32'))
        return { autonomy: 'runs' };
      return { autonomy: 'asks', byHints: ({ readOnlyHint }) => (readOnlyHint === true ? 'runs' : 'asks') };
    },
  };
}
