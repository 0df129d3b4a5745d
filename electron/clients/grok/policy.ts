// The lists by which an administrator limits the servers that may run.
import type { Rule } from '../../../shared/inventory/inventory.ts';
import { isString, itemsOf, valueAt } from '../../base/json.ts';
import { sameJson } from '../../files/edits/edits.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import { matchesGlob } from '../kit/rules/names.ts';
import type { Config } from './config.ts';
import type { Declared } from './declared.ts';

/** Each key has two spellings. */
const field = (table: unknown, key: string): unknown =>
  valueAt(table, key) ??
  valueAt(
    table,
    key.replace(/_(.)/g, (_match, letter: string) => letter.toUpperCase()),
  );

const plainName = (name: string): string => name.replaceAll(' ', '_').toLowerCase();

/** A deny holds for every scheme and port, and a pattern with no path for every path. */
function matchesUrl(pattern: string, url: string, denying: boolean): boolean {
  const partsOf = (text: string): string[] => /^(?:([^:/]*):\/\/)?([^/:]*)(:[^/]*)?([^?#]*)/.exec(text)?.slice(1) ?? [];
  const [scheme, host = '', port, path = ''] = partsOf(pattern);
  const [ownScheme, ownHost = '', ownPort, ownPath] = partsOf(url);
  if (!denying && ((scheme !== '*' && scheme !== ownScheme) || port !== ownPort)) return false;
  const anyPath = path === '' || path === '/';
  return (
    matchesGlob(host.toLowerCase(), ownHost.toLowerCase(), false) &&
    (anyPath || matchesGlob(path, ownPath || '/', false))
  );
}

function describes(item: unknown, name: string, launch: Launch, denying: boolean): boolean {
  const [listed, url] = [field(item, 'server_name'), field(item, 'server_url')];
  if (isString(listed)) return plainName(listed) === plainName(name);
  if (launch.transport !== 'stdio') return isString(url) && matchesUrl(url, launch.url, denying);
  return (
    field(item, 'command') === launch.command ||
    sameJson(field(item, 'server_command'), [launch.command, ...launch.args])
  );
}

export function policyAgainst({ layers }: Config, { name, ofFolder }: Declared, launch: Launch): Rule[] {
  return layers.flatMap(({ file, scope, value }): Rule[] => {
    if (scope !== 'managed') return [];
    const [allowed, denied = []] = [field(value, 'allowed_mcp_servers'), field(value, 'denied_mcp_servers')];
    if (!Array.isArray(denied) || denied.some((item) => describes(item, name, launch, true))) {
      return [{ file, scope, text: 'denied_mcp_servers' }];
    }
    const closed =
      allowed !== undefined ||
      field(value, 'allow_managed_mcp_servers_only') === true ||
      (ofFolder && field(value, 'enable_all_project_mcp_servers') === false);
    const passes = !closed || itemsOf(allowed).some((item) => describes(item, name, launch, false));
    return passes ? [] : [{ file, scope, text: 'allowed_mcp_servers, which does not list it' }];
  });
}
