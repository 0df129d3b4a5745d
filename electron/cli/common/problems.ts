import { formatPlace, plainLine } from '../../../shared/inventory/format.ts';
import type { Problem, Server } from '../../../shared/inventory/inventory.ts';

export const problemLines = (problems: readonly Problem[]): string[] =>
  problems.map((problem) => `${formatPlace(problem)}: ${problem.message}`);

export const unlistedLine = ({ name, error }: Server): string =>
  `${plainLine(name)} could not be listed. ${error?.message ?? ''}`.trim();
