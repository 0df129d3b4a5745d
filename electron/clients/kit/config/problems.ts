import type { Problem } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, isObject, valueAt } from '../../../base/json.ts';
import type { Encoding } from '../../../files/encoding.ts';
import type { Flaw } from '../../../files/jsonc/parse.ts';

/** `effect` is what the client does about it. */
export function brokenFile(file: string, { cause, line, column }: Flaw, effect: string): Problem {
  const message = `This file does not parse: ${cause}. ${effect} Tare will not write to it until it is mended.`;
  return { kind: 'broken', file, line, column, message };
}

/** Windows PowerShell writes UTF-16 by default, and older editors Latin-1. `effect` is what the client does about it. */
export function wrongEncoding(kind: Problem['kind'], file: string, effect: string, encoding?: Encoding): Problem {
  const cause = encoding?.startsWith('utf8') ? 'holds bytes that are not UTF-8' : 'is saved as UTF-16';
  return { kind, file, message: `This file ${cause}. ${effect} Save it as UTF-8 to bring it back.` };
}

/** Where one client or another keeps its servers. */
const SERVER_KEYS = ['mcpServers', 'servers', 'mcp_servers', 'mcp', 'context_servers'];

const holdsEntries = (value: unknown): boolean =>
  entriesOf(value).some(([, entry]) => ['command', 'url', 'serverUrl'].some((key) => valueAt(entry, key)));

/** For a file whose servers the client passes over, since they do not stand under its `key`. */
export function misplacedServers(title: string, file: string, value: unknown, key: string): Problem[] {
  const notice = (finding: string): Problem[] => [
    { kind: 'notice', file, message: `${title} looks for servers under "${key}", and ${finding}` },
  ];
  const own = valueAt(value, key);
  if (own !== undefined && !isObject(own))
    return notice('this file has no entries by name there. Give each its name as a key.');
  // A settings file has other uses for these names, and other things with a command or a URL at its top.
  const onlyServers = own === undefined && /mcp[^/\\]*$/.test(file);
  const other = SERVER_KEYS.find(
    (name) => name !== key && (onlyServers ? isObject : holdsEntries)(valueAt(value, name)),
  );
  if (other)
    return notice(`this file has ${own ? 'some' : 'them'} under "${other}". ${own ? 'Move them' : 'Rename the key'}.`);
  return onlyServers && holdsEntries(value)
    ? notice(`this file has them at its top. Put them inside "${key}": { … }.`)
    : [];
}
