// Compiling Tare's bundles takes longer than most commands' work, and Node 20 has no module.enableCompileCache.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const SEAL_SIZE = 32;

/** V8 takes code for any source of the same length, and crashes on code that is damaged. */
const sealOf = (source: Buffer, code: Buffer): Buffer => createHash('sha256').update(source).update(code).digest();

function readCode(file: string, source: Buffer): Buffer | undefined {
  try {
    const stored = fs.readFileSync(file);
    const code = stored.subarray(SEAL_SIZE);
    return sealOf(source, code).equals(stored.subarray(0, SEAL_SIZE)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCode(file: string, source: Buffer, code: Buffer): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, Buffer.concat([sealOf(source, code), code]), { mode: 0o600 });
  } catch {
    // Code that is missing or half written costs only time.
  }
}

/**
 * From now on, the bundles beside this one are loaded with the code that an earlier run compiled.
 * Gives the function that keeps what is new. Call that late, since it keeps only the functions that have run.
 */
export function cacheCompiledCode(dataDir: string): () => void {
  const bundles = path.dirname(fileURLToPath(import.meta.url));
  const folder = path.join(dataDir, 'cache', 'code', `${process.arch}-${process.versions.v8}`);
  const { extensions } = createRequire(import.meta.url);
  const asUsual = extensions['.cjs'] ?? extensions['.js'];
  const unkept: (() => void)[] = [];

  extensions['.cjs'] = (module, filename): unknown => {
    if (path.dirname(filename) !== bundles) return asUsual(module, filename);
    const [source, file] = [fs.readFileSync(filename), path.join(folder, path.basename(filename, '.cjs'))];
    const cachedData = readCode(file, source);
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
    const script = new Script(wrapped, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unkept.push(() => writeCode(file, source, script.createCachedData()));
    const { exports } = module;
    return script.runInThisContext().call(exports, exports, createRequire(filename), module, filename, bundles);
  };

  return () => {
    // A run that has left nothing else behind, such as a dry one, does not make Tare's folder for this.
    if (fs.existsSync(dataDir)) for (const keep of unkept.splice(0)) keep();
  };
}
