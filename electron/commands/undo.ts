import { undoChange } from '../engine/undo.ts';
import type { Environment } from '../environment.ts';
import { openEngine } from './context.ts';
import { fileLines } from './file-lines.ts';
import type { Options } from './options.ts';
import { EXIT, print, printJson } from './output.ts';

export async function undo(environment: Environment, options: Options): Promise<number> {
  const { dryRun = false } = options;
  const entry = await undoChange(await openEngine(environment, options), { dryRun });
  if (options.json) printJson({ ...entry, at: new Date(entry.at).toISOString() });
  else print([...fileLines(entry.files, dryRun), `${dryRun ? 'Would undo' : 'Undone'}: ${entry.summary}`]);
  return EXIT.done;
}
