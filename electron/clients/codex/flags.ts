// What Codex's command line adds to its files.
import { once } from '../../../shared/base/once.ts';
import { isObject, type JsonObject, valueAt } from '../../base/json.ts';
import { parseToml } from '../../files/toml/parse.ts';
import type { Site } from '../kit/client.ts';
import { Flags, type FlagTable } from '../kit/config/flags.ts';
import type { Layer } from '../kit/config/layers.ts';

export const FLAGS: FlagTable = {
  valued: `add-dir ask-for-approval cd color config disable enable env local-provider model output-last-message
    output-schema profile remote remote-auth-token-env sandbox thread-source`.split(/\s+/),
  lists: ['image'],
  letters: {
    a: 'ask-for-approval',
    C: 'cd',
    c: 'config',
    i: 'image',
    m: 'model',
    o: 'output-last-message',
    p: 'profile',
    s: 'sandbox',
  },
};

export const flagsOf = once(({ invocation }: Site): Flags => new Flags(invocation?.args ?? [], FLAGS));

function withValue(table: unknown, [key, ...below]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  return { ...(isObject(table) && table), [key]: withValue(valueAt(table, key), below, value) };
}

/** Every `-c` as one table. A key is cut at each dot, and a value that is no TOML is a string. */
export function overridesIn(flags: Flags): unknown {
  return flags.values('config').reduce<unknown>((table, override) => {
    const [, key = '', text = ''] = /^=?([^=]*)=(.*)$/s.exec(override) ?? [];
    const value = valueAt(parseToml(`value = ${text}`).value, 'value') ?? text.trim().replace(/^["']+|["']+$/g, '');
    return key ? withValue(table, key.trim().split('.'), value) : table;
  }, {});
}

function settingsIn(flags: Flags): JsonObject {
  const isUnguarded = flags.has('dangerously-bypass-approvals-and-sandbox') || flags.has('yolo');
  const features = flags.named('enable').concat(flags.named('disable'));
  const settings = {
    model: flags.last('model'),
    web_search: flags.has('search') ? 'live' : undefined,
    approval_policy: isUnguarded ? 'never' : flags.last('ask-for-approval'),
    sandbox_mode: isUnguarded ? 'danger-full-access' : flags.last('sandbox'),
    features:
      features.length > 0
        ? Object.fromEntries(features.map(({ name, values }) => [values[0], name === 'enable']))
        : undefined,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** What `-c` gives, then the flags that override even that. */
export function flagLayers(site: Site): Layer[] {
  if (!site.invocation) return [];
  const { file } = site.invocation;
  return [
    { file, scope: 'user', value: site.files.json(file).value },
    { file, scope: 'environment', value: settingsIn(flagsOf(site)) },
  ];
}
