import { formatAge, formatCount, formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Server, ServerUpdate } from '../../../shared/inventory/inventory.ts';
import { shellWord } from './hints.ts';

const signed = (tokens: number): string => `${tokens < 0 ? '−' : '+'}${formatCount(Math.abs(tokens))}`;

export function updateLines({ at, added, removed, changed, tokens }: ServerUpdate, now: number): string[] {
  return [
    `Changed ${formatAge(at, now)}: ${signed(tokens)} tokens`,
    ...added.map((tool) => `  added ${plainLine(tool.name)} (${signed(tool.tokens)})`),
    ...removed.map((tool) => `  removed ${plainLine(tool.name)} (${signed(-tool.tokens)})`),
    ...changed.map(
      (tool) =>
        `  new ${tool.description ? 'description' : 'schema'} for ${plainLine(tool.name)} (${signed(tool.tokens)})`,
    ),
  ];
}

export function arrivalLines({ name, arrived }: Server, flags = ''): string[] {
  if (arrived.length === 0) return [];
  return [
    `${plainLine(name)} has new tools that arrived on: ${plainLine(formatList(arrived))}.`,
    `Deny them with: tare off ${[name, ...arrived].map(shellWord).join(' ')}${flags}`,
    'Or keep them, with the same names after: tare on',
  ];
}
