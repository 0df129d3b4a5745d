import type { ServerSpec } from '../../../../shared/base/server-spec.ts';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { EntryFormat, EntryPlace } from '../client.ts';
import { mapOf, plainSpec } from '../config/entry-fields.ts';
import type { Config } from './config.ts';
import type { Description } from './description.ts';
import { environmentIn, urlOf } from './launch.ts';
import type { DocumentedServer } from './servers.ts';

/** An environment variable as any client spells it. */
const VARIABLE = /\$?\{env:(\w+)\}|\$\{([A-Z_][A-Z\d_]*)\}/g;
const WITH_DEFAULT = /\$\{\w+:-[^}]*\}/;

const variable = (name: string): string => `\${env:${name}}`;

function specOf(client: Description, written: unknown): ServerSpec {
  const entry = isObject(written) ? written : {};
  const url = urlOf(client, entry);
  const remote = entry.type === 'sse' ? 'sse' : 'http';
  return plainSpec({ ...entry, url, env: environmentIn(entry) }, url ? remote : 'stdio');
}

const textsOf = (spec: ServerSpec): string[] =>
  spec.transport === 'stdio'
    ? [spec.command, ...spec.args, ...spec.env.map(([, value]) => value)]
    : [spec.url, ...spec.headers.map(([, value]) => value)];

export function entryFormat({ client, targets }: Config, servers: readonly DocumentedServer[]): EntryFormat {
  const { title, urlKeys, types, placeholders } = client;
  const own = servers.filter(({ place }) => place);
  // What already stands in its file means what it says there: `${HOME}` may be for a shell.
  const written = new Set(own.flatMap(({ entry }) => textsOf(specOf(client, entry))));
  const spell = (text: string): string =>
    written.has(text)
      ? text
      : text.replace(VARIABLE, (_all, named?: string, bare?: string) => variable(named ?? bare ?? ''));

  function fieldsOf(spec: ServerSpec): JsonObject {
    const none = Object.fromEntries(['command', 'args', 'env', ...urlKeys, 'headers'].map((key) => [key, undefined]));
    const common = { ...(types && { type: types[spec.transport] }), ...none };
    if (spec.transport === 'stdio') {
      return { ...common, command: spell(spec.command), args: spec.args.map(spell), env: mapOf(spec.env, spell) };
    }
    const key = urlKeys.find((known) => own.some(({ entry }) => entry[known] === spec.url)) ?? urlKeys[0] ?? 'url';
    return { ...common, [key]: spell(spec.url), headers: mapOf(spec.headers, spell) };
  }

  function flawOf(spec: ServerSpec): string | undefined {
    if (spec.transport !== 'stdio' && urlKeys.length === 0)
      return `${title}'s file takes only servers that it starts. Add a remote one in ${title} itself.`;
    const [unfilled] = textsOf(spec)
      .filter((text) => !written.has(text))
      .flatMap(
        (text) => text.match(WITH_DEFAULT) ?? (placeholders.includes('env:') ? [] : (text.match(VARIABLE) ?? [])),
      );
    return unfilled && `${title} would not fill in ${unfilled}. Write the value in its place.`;
  }

  return {
    placeOf: (name) => own.find((server) => server.name === name)?.place,
    placeIn(scope, name): EntryPlace {
      const target = targets.get(scope) ?? targets.get('user');
      return { file: target?.file ?? '', path: [target?.key ?? '', name] };
    },
    specOf: (entry) => specOf(client, entry),
    fieldsOf,
    remoteFields: ({ oauth }) => ({ oauth }),
    flawOf,
    placeholders,
    variable,
  };
}
