// The hooks that settings and plugins declare.
import { once } from '../../../../shared/base/once.ts';
import type { Source } from '../../../../shared/inventory/inventory.ts';
import { entriesOf, isString, itemsOf, stringsOf, valueAt } from '../../../base/json.ts';
import { keyOf } from '../../../files/edits/edits.ts';
import { digest } from '../../../files/own/own-files.ts';
import { type Layer, sourceOf } from '../../kit/config/layers.ts';
import { isGuard } from '../../kit/guard-command.ts';
import type { Config } from '../config.ts';
import { knownPlugins, type Plugin } from '../plugins.ts';

/** Those whose output is in the first request. */
const EVENTS = ['SessionStart', 'UserPromptSubmit'];

export interface Hook {
  /** It holds nothing of the command, which may have a secret in it. */
  name: string;
  event: string;
  matcher: string;
  command: string;
  /** What a transcript calls it. */
  label: string;
  basis: string;
  source: Source;
  plugin?: Plugin;
}

/** Each file of a plugin that has hooks, with them by event. */
export function hookLayersOf({ site }: Config, { root, file, manifest, listed }: Plugin): Layer[] {
  const inFile = (path: string): Layer => {
    const place = site.paths.resolve(root, path);
    return { file: place, scope: 'plugin', value: site.files.json(place).value };
  };
  const declared = [{ file, value: manifest }, ...(listed ? [listed] : [])].flatMap((holder) =>
    [valueAt(holder.value, 'hooks') ?? []]
      .flat()
      .map((value): Layer => (isString(value) ? inFile(value) : { file: holder.file, scope: 'plugin', value })),
  );
  return [inFile('hooks/hooks.json'), ...declared]
    .map((layer) => ({ ...layer, value: valueAt(layer.value, 'hooks') ?? layer.value }))
    .filter(({ value }) => entriesOf(value).length > 0);
}

/** `start` is how a session began: `startup`, or `clear`. Only SessionStart goes by a matcher. */
export function runsAt({ event, matcher }: Pick<Hook, 'event' | 'matcher'>, start: string): boolean {
  if (event !== 'SessionStart' || matcher === '' || matcher === '*') return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]+/).includes(start);
  try {
    return new RegExp(matcher).test(start);
  } catch {
    return false;
  }
}

function hooksIn(layer: Layer, plugin?: Plugin): Omit<Hook, 'name'>[] {
  const groups = EVENTS.flatMap((event) => itemsOf(valueAt(layer.value, event)).map((group) => ({ event, group })));
  return groups.flatMap(({ event, group }) =>
    itemsOf(valueAt(group, 'hooks')).flatMap((entry) => {
      if (isGuard(entry)) return [];
      const field = (key: string): unknown => valueAt(entry, key);
      const words = [field('command'), ...itemsOf(field('args')), field('url'), field('server'), field('tool')];
      const [command, matcher] = [stringsOf(words).join(' '), String(valueAt(group, 'matcher') ?? '')];
      // The request does not wait for one that runs in the background.
      if (command === '' || field('async') || field('asyncRewake') || !runsAt({ event, matcher }, 'startup')) return [];
      const basis = digest(keyOf([event, command, plugin?.id])).slice(0, 16);
      const label = String(field('statusMessage') ?? command);
      return [{ event, matcher, command, label, basis, source: sourceOf(layer), plugin }];
    }),
  );
}

/** Those of plugins that are off too. One that two files declare alike runs once. */
export const hooksOf = once((config: Config): Hook[] => {
  const all = [
    ...config.settings.flatMap((layer) => hooksIn({ ...layer, value: valueAt(layer.value, 'hooks') })),
    ...knownPlugins(config).flatMap((plugin) =>
      hookLayersOf(config, plugin).flatMap((layer) => hooksIn(layer, plugin)),
    ),
  ];
  const taken = new Map<string, number>();
  return [...new Map(all.map((hook) => [hook.basis, hook])).values()].map((hook) => {
    const stem = `${hook.plugin?.name ?? hook.source.scope}:${hook.event}`;
    const count = (taken.get(stem) ?? 0) + 1;
    taken.set(stem, count);
    return { ...hook, name: count === 1 ? stem : `${stem}-${count}` };
  });
});
