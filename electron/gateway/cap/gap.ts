import { formatCount } from '../../../shared/inventory/format.ts';
import { whole } from './limit.ts';

const HEAD_SHARE = 0.7;

/** The characters of a text that are left out: the first of them, and the one after the last. */
export interface Gap {
  from: number;
  to: number;
}

/** Keeps a text, and gives what to say in place of any gap in it. */
export type Keep = (text: string) => (gap: Gap) => string;

/** What is left out where `size` characters stay. */
export function gapIn(text: string, size: number): Gap {
  const head = Math.round(size * HEAD_SHARE);
  return { from: whole(text, head), to: whole(text, text.length - (size - head)) };
}

export const withGap = (text: string, { from, to }: Gap, note: string): string =>
  `${text.slice(0, from)}\n${note}\n${text.slice(to)}`;

/** A client's flags can hide the reader from a model without the gateway's knowledge. */
export const readable = (reader: string, id: string, { from }: Gap): string =>
  `To read any part, call this server's ${reader} with id "${id}" and from ${from}, or with a text to find. If you lack that tool, ask for less.`;

export const HIDDEN = "The client's rules hide the tool that would read them, so ask for less at a time.";
export const TOO_LARGE = 'The result was too large to keep, so ask for less at a time.';

export const noteOn = (text: string, { from, to }: Gap, way: string): string =>
  `[Tare cut ${formatCount(to - from)} of ${formatCount(text.length)} characters here. ${way}]`;
