import type { Environment } from '../../base/environment.ts';
import { undoChange } from '../../engine/write/undo.ts';
import { openEngine } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson } from '../common/output.ts';
import { fileLines } from '../lines/file-lines.ts';

export async function undo(environment: Environment, options: Options): Promise<number> {
  const { dryRun = false } = options;
  const entry = await undoChange(await openEngine(environment, options), { dryRun });
  if (options.json) printJson({ ...entry, at: new Date(entry.at).toISOString() });
  else print([...fileLines(entry.files, dryRun), `${dryRun ? 'Would undo' : 'Undone'}: ${entry.summary}`]);
  return EXIT.done;
}
