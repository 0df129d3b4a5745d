import type { Change } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import { isSlimmed, slimWords } from '../../../shared/inventory/slim-settings.ts';
import { groupedBy } from '../../base/collections.ts';

export const nameOf = ({ kind, name }: Change): string =>
  kind === 'server' || kind === 'entry' ? `the server ${name}` : name;

/** A change in words, as a wish and as done. `%` stands for what it is made to. */
export function labelOf(change: Change): { wish: string; done: string } {
  switch (change.kind) {
    case 'tool':
    case 'server':
    case 'loading': {
      const position = change.enabled ? 'on' : 'off';
      return { wish: `switch % ${position}`, done: `switched ${position} %` };
    }
    case 'entry':
      return {
        wish: `${change.action} %`,
        done: `${{ add: 'added', change: 'changed', copy: 'copied', remove: 'removed' }[change.action]} %`,
      };
    case 'autonomy': {
      const words = change.autonomy === 'runs' ? 'Runs' : 'Asks';
      return { wish: `set % to ${words}`, done: `set % to ${words}` };
    }
    case 'new-tools': {
      const words = `new tools of % to ${change.enabled ? 'on' : 'off'}`;
      return { wish: `set ${words}`, done: `set ${words}` };
    }
    case 'slim':
      return !isSlimmed(change.settings)
        ? { wish: 'switch Slim off for %', done: 'switched Slim off for %' }
        : { wish: 'slim %', done: `slimmed % (${slimWords(change.settings)})` };
    case 'agent':
      return { wish: 'export % as a subagent', done: 'exported % as a subagent' };
  }
}

export function summaryOf(changes: readonly Change[]): string {
  const summary = [...groupedBy(changes, (change) => labelOf(change).done)]
    .map(([done, alike]) => done.replace('%', () => formatList(alike.map(nameOf), 3)))
    .join('; ');
  return summary.charAt(0).toUpperCase() + summary.slice(1);
}
