import { formatPlace } from '../../../shared/inventory/format.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';

export const problemLines = (problems: readonly Problem[]): string[] =>
  problems.map((problem) => `${formatPlace(problem)}: ${problem.message}`);
