import path from 'node:path';
import type { InlineConfig } from 'vite';
import { lazy } from '../electron/base/collections.ts';
import { RANKS_FILE, readVocabulary } from '../electron/base/counters/o200k.ts';
import { packRanks } from '../electron/base/counters/ranks.ts';
import { packageRoot } from '../electron/base/runtime/package-root.ts';
import { DEMO_SERVERS } from './demo-servers.ts';

export const ROOT = packageRoot();

export interface Target {
  config: InlineConfig;
  /** Where its files go. */
  folder: string;
  /** Every file that it writes there starts with this. */
  prefix: string;
  /** Files that its code reads from there, by name. Targets may share one. */
  data?: Record<string, () => Uint8Array>;
}

const COMMON: InlineConfig = { configFile: false, envDir: false, publicDir: false, logLevel: 'warn' };

/** Making a schema has no effect, so one that a program never uses can go. */
const TREESHAKE = { manualPureFunctions: ['z'] };

/** One character beyond Latin-1 would make V8 keep the whole file's source at two bytes each. */
const MINIFY = { codegen: { asciiOnly: true } };

/** Lazy chunks lie beside their entry, so `import.meta.url` names a file in dist/ wherever a module ends up. */
function nodeTarget(name: string, entry: string, { oneFile = false } = {}): Target {
  const config: InlineConfig = {
    ...COMMON,
    root: ROOT,
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      target: 'node20',
      minify: true,
      license: { fileName: `${name}-licenses.md` },
      write: false,
      rolldownOptions: {
        // The keyring and SQLite are native modules, which cannot be bundled.
        external: [
          '@napi-rs/keyring',
          '@photostructure/sqlite',
          'electron',
          /^electron\/(main|common|renderer|utility)$/,
        ],
        treeshake: TREESHAKE,
        // What the command line loads late, the window's engine may need at once.
        checks: { ineffectiveDynamicImport: false },
        output: {
          format: 'cjs',
          minify: MINIFY,
          entryFileNames: `${name}.cjs`,
          chunkFileNames: `${name}-[name].cjs`,
          codeSplitting: !oneFile,
          dynamicImportInCjs: false,
        },
      },
    },
  };
  return { config, folder: path.join(ROOT, 'dist'), prefix: name };
}

const renderer: Target = {
  config: {
    ...COMMON,
    root: path.join(ROOT, 'renderer'),
    base: './',
    build: {
      // The oldest Electron that Tare runs on is 41.
      target: 'chrome146',
      license: { fileName: 'licenses.md' },
      write: false,
      // Inlined files slow the first page, so only those that ask for it are.
      assetsInlineLimit: 0,
      modulePreload: false,
      // Pages that load later share classes with the first.
      cssCodeSplit: false,
      // Files load from disk, so their size says little about start-up time.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: {
        treeshake: TREESHAKE,
        // React libraries carry "use client", which means nothing outside a server.
        checks: { moduleLevelDirective: false },
        output: {
          minify: MINIFY,
          entryFileNames: '[name].js',
          chunkFileNames: '[name].js',
          assetFileNames: '[name][extname]',
        },
      },
    },
  },
  folder: path.join(ROOT, 'dist', 'renderer'),
  prefix: '',
};

const RANKS = { [RANKS_FILE]: lazy(() => packRanks(readVocabulary())) };

export const TARGETS: ReadonlyMap<string, Target> = new Map([
  ['cli', { ...nodeTarget('cli', 'electron/cli.ts'), data: RANKS }],
  ['engine', { ...nodeTarget('engine', 'electron/desktop/engine-thread.ts'), data: RANKS }],
  ['main', nodeTarget('main', 'electron/main.ts')],
  // A sandboxed preload cannot require other files.
  ['preload', nodeTarget('preload', 'electron/preload.ts', { oneFile: true })],
  ['renderer', renderer],
  ['demo', { config: { ...COMMON, ...DEMO_SERVERS }, folder: path.join(ROOT, 'dist', 'demo'), prefix: '' }],
]);
