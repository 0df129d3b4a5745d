import { formatCount, formatPercent, plural } from '../../../shared/inventory/format.ts';
import type { SlimMode } from '../../../shared/inventory/slim-settings.ts';
import type { SlimAdvice, SlimPreview } from '../../../shared/slim.ts';
import { paragraph } from '../terminal/prose.ts';
import { type Line, styled } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { hint, shellWord } from './hints.ts';

const COLUMNS: readonly SlimMode[] = ['off', 'trim', 'brief', 'group', 'search'];

export function previewLines(
  { server, choices, recommended, reason, obstacle }: SlimPreview,
  current: SlimMode,
): Line[] {
  const whole = choices.find(({ mode }) => mode === 'off')?.share.upfront ?? 0;
  const rows = choices.map(({ mode, tools, share, saving, price }) => ({
    cells: [
      styled(mode === recommended ? 'strong' : undefined, mode === current ? `${mode} (now)` : mode),
      ...[tools, share.loaded, share.upfront].map(formatCount),
      saving === null ? 'unknown' : saving > 0 ? formatPercent(saving, whole) : '',
    ],
    cost: share.upfront,
    note: price,
  }));
  const titles = ['mode', 'tools', 'loaded', 'up front', 'saves'];
  return [
    ...table({ titles, noteTitle: 'price', numeric: [1, 2, 3, 4] }, rows),
    '',
    ...[...new Set(choices.flatMap(({ notes }) => notes))].flatMap((note) => paragraph(note)),
    ...paragraph(recommended ? `Recommended: ${recommended}. ${reason}` : reason, 'strong'),
    obstacle ?? hint('Choose with:', `tare slim ${shellWord(server)} --mode ${recommended ?? 'MODE'}`),
  ];
}

export function adviceLines({ servers, offers, before, after }: SlimAdvice, writes: boolean): Line[] {
  if (servers.length === 0) return ['No server is on here, so there is nothing to slim.'];
  const rows = servers.map(({ server, mode, upfront, obstacle }) => {
    const chosen = mode === 'off' ? offers.find((offer) => offer.server === server)?.mode : mode;
    const counts = COLUMNS.map((column) =>
      styled(column === chosen ? 'good' : undefined, formatCount(upfront[column])),
    );
    const advice = mode === 'off' ? (chosen ?? 'none') : `${mode}, in use`;
    return { cells: [server, ...counts, advice], note: chosen ? '' : (obstacle ?? '') };
  });
  const outcome =
    offers.length === 0
      ? ['No further mode pays here.']
      : [
          ...paragraph(
            `Slimming ${plural(offers.length, 'server')} keeps every tool, and takes the MCP servers from ${formatCount(before.mcpUpfront)} to ${formatCount(after.mcpUpfront)} tokens up front.`,
            'strong',
          ),
          ...paragraph(
            'Every tool keeps its name, so your rules hold. brief can cost the model one extra round. group and search save more, but hide the names.',
          ),
          writes
            ? ''
            : hint('Nothing was written. To write this, add --apply, or choose:', 'tare slim SERVER --mode MODE'),
        ];
  return [...table({ titles: ['server', ...COLUMNS, 'recommended'], numeric: [1, 2, 3, 4, 5] }, rows), '', ...outcome];
}
