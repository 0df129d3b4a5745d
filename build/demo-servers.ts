// The demo's reference servers. Installed as packages they would bring over a hundred others with them.
import fs from 'node:fs';
import path from 'node:path';
import type { InlineConfig, Plugin } from 'vite';
import { packageRoot } from '../electron/base/runtime/package-root.ts';

const built = (server: string, file: string): string =>
  path.join(packageRoot(), 'node_modules', '@modelcontextprotocol', `server-${server}`, 'dist', file);

/** server-everything reads its instructions, which count as tokens, from ../docs. */
const withDocs: Plugin = {
  name: 'with-docs',
  generateBundle(): void {
    const docs = built('everything', 'docs');
    for (const name of fs.readdirSync(docs)) {
      this.emitFile({ type: 'asset', fileName: `docs/${name}`, source: fs.readFileSync(path.join(docs, name)) });
    }
  },
};

/** Its files go into dist/demo/. */
export const DEMO_SERVERS: InlineConfig = {
  root: packageRoot(),
  plugins: [withDocs],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    write: false,
    minify: true,
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: {
        filesystem: built('filesystem', 'index.js'),
        memory: built('memory', 'index.js'),
        // Its index.js would bring in a web server for the other transports.
        everything: built('everything', 'transports/stdio.js'),
      },
      output: { entryFileNames: 'servers/[name].mjs', chunkFileNames: 'servers/[name].mjs' },
    },
  },
};
