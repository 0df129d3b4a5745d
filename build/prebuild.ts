import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'vite';
import { FULL_ONLY, SOURCES } from '../e2e/support/prebuilt.ts';
import { ROOT } from './targets.ts';

/** Each module still finds the files that lie beside its source. */
const keepLocations: Plugin = {
  name: 'keep-locations',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, file) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(file).href)),
  },
};

/** Bundles the programs that the tests start most often into a folder. */
export async function prebuild(folder: string, isFull: boolean): Promise<void> {
  for (const [name, source] of Object.entries(SOURCES)) {
    if (!isFull && FULL_ONLY.includes(name)) continue;
    await build({
      configFile: false,
      envDir: false,
      publicDir: false,
      logLevel: 'warn',
      root: ROOT,
      plugins: [keepLocations],
      ssr: { noExternal: true },
      build: {
        ssr: source,
        target: 'node20',
        outDir: folder,
        emptyOutDir: false,
        rolldownOptions: {
          external: ['@napi-rs/keyring', '@photostructure/sqlite'],
          output: { entryFileNames: `${name}.mjs`, chunkFileNames: `${name}.[name].mjs` },
        },
      },
    });
  }
}
