import fs from 'node:fs';
import module from 'node:module';
import path from 'node:path';

/** Node has it from 22.8 on. */
const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown };

/** Has Node keep the compiled code of what is loaded from now on. */
export function cacheCompiledCode(dataDir: string): void {
  // A run that leaves nothing else behind, such as a dry one, must not make Tare's folder for this.
  if (fs.existsSync(dataDir)) enableCompileCache?.(path.join(dataDir, 'cache', 'code'));
}
