// For a client whose history does not say what a hook added: its hooks are listed, with no figure.
import { itemsOf, valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../client.ts';
import { type Layer, sourceOf } from '../config/layers.ts';
import { isGuard } from '../guard-command.ts';
import type { DeclaredItem } from '../item-source.ts';

/** A file with `hooks` at its top. */
export type HookFile = Layer & { plugin?: string };

function mayAdd(group: unknown): boolean {
  const hooks = itemsOf(valueAt(group, 'hooks'));
  return hooks.length === 0 || !hooks.every(isGuard);
}

/** `events` are those whose output joins the first request. An item stands for one event's hooks in one scope or plugin. */
export function unknownHooks(events: readonly string[], files: () => HookFile[]): ItemProvider {
  const itemsIn = (holder: HookFile): DeclaredItem[] =>
    events
      .filter((event) => itemsOf(valueAt(holder.value, 'hooks', event)).some(mayAdd))
      .map((event) => ({
        name: `${holder.plugin ?? holder.scope}:${event}`,
        summary: 'Only running it shows what it adds',
        source: sourceOf(holder),
        parent: holder.plugin === undefined ? undefined : { kind: 'plugin', name: holder.plugin },
        fixed: holder.plugin ? `Switch off the plugin ${holder.plugin}` : `Take it out of ${holder.file}`,
        text: null,
      }));
  return {
    kind: 'hook',
    list: () => ({
      items: [
        ...new Map(
          files()
            .flatMap(itemsIn)
            .map((item) => [item.name, item]),
        ).values(),
      ],
    }),
    offBy: () => null,
  };
}
