import fs from 'node:fs';
import path from 'node:path';
import { parseSync, Visitor } from 'vite';

/**
 * Every folder of source, lowest first. A file imports from its own folder and from those before it, so no two folders
 * import each other. Folders under a `*` stand side by side, and none imports another.
 */
const LAYERS = [
  ['shared', ['base', 'inventory', 'snippets', 'totals', 'changes', 'budget', '']],
  ['electron/base', ['', 'counters', 'processes', 'runtime']],
  ['electron/files', ['own', 'jsonc', 'edits', 'toml', '', 'revision']],
  ['electron/mcp', ['protocol', 'network', 'channels', '', 'sign-in']],
  ['electron/slim', ['entry', 'schemas', '']],
  ['electron/clients/kit', ['history', 'verify', '', 'config', 'rules', 'pricing', 'items', 'slim', 'documented']],
  ['electron/clients', ['*', '']],
  ['electron/engine', ['stores', 'usage', 'read', 'entries', 'changes', 'plan', 'gate', 'write']],
  ['electron/features', ['*']],
  ['electron/gateway', ['messages', 'cap', 'remote', '']],
  ['electron/cli', ['terminal', 'common', 'lines', 'completion', 'commands', '']],
  ['electron/desktop', ['session', '']],
  ['electron', ['']],
  ['renderer', ['styles', 'parts', 'state', 'common', 'common/servers', 'pages/*', 'shell', '']],
] as const;

const ORDER = LAYERS.flatMap(([top, folders]) => folders.map((folder) => path.posix.join(top, folder)));

/** The three programs stand side by side too. */
const PROGRAM = /^electron\/(gateway|cli|desktop)(?:\/|$)/;
const isSource = (file: string): boolean => /\.tsx?$/.test(file) && !/\.test\.|\/fixtures\//.test(file);

/** A client's `items/` counts as its own folder. */
const folderOf = (file: string): string =>
  path.posix.dirname(file).replace(/^(electron\/clients\/(?!kit\/)[^/]+)\/items$/, '$1');

function rankOf(folder: string): number {
  const own = ORDER.indexOf(folder);
  return own === -1 ? ORDER.indexOf(`${path.posix.dirname(folder)}/*`) : own;
}

function mayImport(from: string, to: string): boolean {
  const programs = new Set([from, to].flatMap((folder) => PROGRAM.exec(folder)?.[1] ?? []));
  return from === to || (rankOf(to) < rankOf(from) && programs.size < 2);
}

/** Types, re-exports and lazy imports count as any other. */
function importsIn(file: string, text: string): string[] {
  const found: unknown[] = [];
  const note = ({ source }: { source: object | null }): void => {
    if (source && 'value' in source) found.push(source.value);
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
  }).visit(parseSync(file, text).program);
  return found.map(String).filter((specifier) => specifier.startsWith('.'));
}

function faultsIn(file: string): string[] {
  const folder = folderOf(file);
  if (rankOf(folder) === -1) return [`${file}: ${folder}/ is in no layer. Give it a place in build/lint/layers.ts.`];
  return importsIn(file, fs.readFileSync(file, 'utf8'))
    .map((specifier) => path.posix.join(path.posix.dirname(file), specifier))
    .filter((target) => !mayImport(folder, folderOf(target)))
    .map((target) => `${file} imports ${target}, against the order of the layers. Move what both need down.`);
}

const faults = ['shared', 'electron', 'renderer']
  .flatMap((top) =>
    fs.readdirSync(top, { recursive: true, encoding: 'utf8' }).map((file) => `${top}/${file.replaceAll('\\', '/')}`),
  )
  .filter(isSource)
  .flatMap(faultsIn);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
