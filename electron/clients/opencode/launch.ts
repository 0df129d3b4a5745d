import type { Source } from '../../../shared/inventory/inventory.ts';
import { isString, type JsonObject, stringMapOf, stringsOf } from '../../base/json.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import type { Start } from '../kit/client.ts';
import type { Expansion } from '../kit/config/expansion.ts';
import { type Config, expansionIn, folderOf, VARIABLE } from './config.ts';
import { type Declared, isNativePath, mergedEntry } from './declared.ts';
import { oauthOf } from './oauth.ts';
import { reachOf } from './reach.ts';

function launchOf({ site, major }: Config, entry: JsonObject, native: boolean, expansion: Expansion): Launch {
  if (entry.type === 'remote') {
    const [url, headers] = [expansion.text(String(entry.url)), expansion.map(entry.headers)];
    return {
      transport: 'auto',
      url,
      headers,
      ...('oauth' in entry && { oauth: oauthOf(entry.oauth, major, native, expansion) }),
    };
  }
  const [command = '', ...args] = stringsOf(entry.command).map(expansion.text);
  const cwd = site.paths.resolve(site.project, isString(entry.cwd) ? expansion.text(entry.cwd) : '.');
  return { transport: 'stdio', command, args, env: expansion.map(entry.environment), cwd };
}

function projectsSay(declared: Declared[]): string[] | null {
  const own = declared.filter(({ scope, whole }) => scope === 'project' && whole);
  if (own.length === 0) return null;
  const entry = mergedEntry(own);
  const settings = Object.entries(stringMapOf(entry.environment ?? entry.headers)).map(
    ([name, value]) => `${name}=${value}`,
  );
  const used = [...new Set(JSON.stringify(entry).match(VARIABLE))];
  return [
    ...settings,
    ...(isString(entry.cwd) ? [`Runs in ${entry.cwd}`] : []),
    ...(used.length > 0 ? [`Reads ${used.join(', ')} from this machine`] : []),
  ];
}

/** `declared` are the entries that count, lowest priority first, and `main` the last whole one. */
export function startOf(config: Config, declared: Declared[], main: Declared): Start {
  const entry = mergedEntry(declared);
  const naming = (written: string): Source =>
    declared.findLast((one) => JSON.stringify(one.entry).includes(written)) ?? main;
  const expansion = expansionIn(config.site, (written) => folderOf(config.site, naming(written)));
  const launch = launchOf(config, entry, isNativePath(main.path), expansion);
  return { launch, reach: reachOf(config, entry), fromProject: projectsSay(declared), ...expansion.findings() };
}
