import { formatCount, formatShort } from '../../shared/inventory/format.ts';

/** For a column, whose heading names the unit. Nothing is exactly nothing, and so has no tilde. */
export const formatExact = (tokens: number): string => (tokens === 0 ? '0' : `~${formatCount(tokens)}`);
export const formatFigure = (tokens: number): string => (tokens === 0 ? '0' : `~${formatShort(tokens)}`);
