import { settingFields } from '../../../../shared/base/entry-settings.ts';
import type { ServerSpec } from '../../../../shared/base/server-spec.ts';
import { isObject, type JsonObject, valueAt } from '../../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../client.ts';
import { mapOf, plainSpec } from '../config/entry-fields.ts';
import { type EntryText, textWith } from '../references.ts';
import type { Config } from './config.ts';
import type { Description } from './description.ts';
import { environmentIn, urlOf } from './launch.ts';
import type { DocumentedServer } from './servers.ts';

const variable = (name: string): string => `\${env:${name}}`;

function specOf(client: Description, written: unknown): ServerSpec {
  const entry = isObject(written) ? written : {};
  const url = urlOf(client, entry);
  const remote = entry.type === 'sse' ? 'sse' : 'http';
  return plainSpec({ ...entry, url, env: environmentIn(entry) }, url ? remote : 'stdio');
}

function read({ placeholders, expandsHome }: Description, text: string): EntryText {
  return textWith(text, /^~(?=$|[\\/])|\$\{([^{}:]+:?)([^{}]*)\}/g, ([written, kind = '', name = '']) => {
    if (!(written === '~' ? expandsHome : placeholders.includes(kind))) return undefined;
    if (written === '~' || kind === 'userHome') return { kind: 'folder', folder: 'home', written };
    return kind === 'env:' ? { kind: 'variable', name, written } : { kind: 'placeholder', written };
  });
}

export function entryFormat({ client, targets }: Config, servers: readonly DocumentedServer[]): EntryFormat {
  const { title, urlKeys, types, placeholders, keys, signInKeys = [] } = client;

  function fieldsOf(spec: ServerSpec, written?: unknown): JsonObject {
    const none = Object.fromEntries(['command', 'args', 'env', ...urlKeys, 'headers'].map((key) => [key, undefined]));
    const common = { ...(types && { type: types[spec.transport] }), ...none };
    if (spec.transport === 'stdio') return { ...common, command: spec.command, args: spec.args, env: mapOf(spec.env) };
    const key = urlKeys.find((known) => valueAt(written, known)) ?? urlKeys[0] ?? 'url';
    return { ...common, [key]: spec.url, headers: mapOf(spec.headers) };
  }

  return {
    placeOf: (name) => servers.find((server) => server.name === name)?.place,
    placeIn(scope, name): EntryPlace {
      const target = targets.get(scope) ?? targets.get('user');
      return { file: target?.file ?? '', path: [target?.key ?? '', name] };
    },
    specOf: (entry) => specOf(client, entry),
    fieldsOf,
    settingKeys: () => (keys.includes('cwd') ? [{ setting: 'cwd', key: 'cwd' }, ...signInKeys] : signInKeys),
    remoteFields: ({ oauth }) => (oauth ? settingFields({ ...oauth, scopes: oauth.scope }, signInKeys) : {}),
    flawOf: ({ transport }) =>
      transport !== 'stdio' && urlKeys.length === 0
        ? `${title}'s file takes only servers that it starts. Add a remote one in ${title} itself.`
        : undefined,
    read: (text) => read(client, text),
    variable,
    variableFlaw: () =>
      placeholders.includes('env:') ? undefined : 'fills in no variables. Write the value in its place.',
  };
}
