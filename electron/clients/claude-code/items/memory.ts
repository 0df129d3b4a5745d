// Auto memory: a section of the system prompt, and the index that Claude Code keeps for a project.
import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { isString } from '../../../base/json.ts';
import { setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem } from '../../kit/item-source.ts';
import type { ItemFiles } from '../../kit/items/item-files.ts';
import { type KeySwitch, offByKey, offByVariable } from '../../kit/items/key-switch.ts';
import type { Config } from '../config.ts';
import { isNo, isYes } from '../features.ts';
import type { Shipped } from '../measured.ts';
import type { ItemContext } from './context.ts';
import { withoutComments } from './markdown.ts';

export const MEMORY = 'auto-memory';
export const MEMORY_KEY: KeySwitch = { path: ['autoMemoryEnabled'], on: true, off: [false] };

const VARIABLE = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
const MOST_LINES = 200;
const MOST_CHARACTERS = 25_000;

export function memoryOffBy({ config, variables }: ItemContext): Rule | null {
  if (isNo(variables[VARIABLE])) return null;
  return isYes(variables[VARIABLE]) ? offByVariable(VARIABLE) : offByKey(config, MEMORY_KEY);
}

/** Undefined where the person's own files are left out. The team's settings cannot move it. */
export function memoryFolderOf({ site, settings, locations }: Config): string | undefined {
  const { dirname, isAbsolute, join } = site.paths;
  if (!counts(site, 'user')) return undefined;
  const heeded = settings.filter(({ scope }) => scope !== 'project');
  const chosen = setting(heeded, 'autoMemoryDirectory');
  if (isString(chosen) && chosen.startsWith('~/')) return join(site.environment.home, chosen.slice(2));
  if (isString(chosen) && isAbsolute(chosen)) return chosen;
  return join(
    dirname(locations.userSettings),
    'projects',
    locations.projectKey.replace(/[^a-zA-Z0-9]/g, '-'),
    'memory',
  );
}

export const memorySection = (config: Config, shipped: Shipped): DeclaredItem => ({
  name: MEMORY,
  summary: 'Tells the model how to keep notes from one session to the next',
  source: null,
  text: [shipped.text('memorySection'), memoryFolderOf(config) ?? ''],
});

export function memoryIndex(config: Config, files: ItemFiles, shipped: Shipped): DeclaredItem[] {
  const folder = memoryFolderOf(config);
  const read = folder && files.read(config.site.paths.join(folder, 'MEMORY.md'));
  const whole = read ? withoutComments(read.body()).trim() : '';
  if (!read || (read.text !== null && whole === '')) return [];
  const lines = whole.split('\n', MOST_LINES).join('\n');
  const end = lines.length > MOST_CHARACTERS ? lines.lastIndexOf('\n', MOST_CHARACTERS) : lines.length;
  const kept = lines.slice(0, end > 0 ? end : MOST_CHARACTERS);
  const quoted = `> ${kept.replaceAll('\n', '\n> ')}\n`;
  const warning = kept === whole ? '' : shipped.text('memoryCut');
  return [
    {
      name: read.file,
      summary: "The index of Claude Code's own notes on this project",
      source: { file: read.file, scope: 'local' },
      parent: { kind: 'other', name: MEMORY },
      fixed: `No exclusion applies to it. Switch off the part ${MEMORY}`,
      text: read.text === null ? null : [shipped.text('memoryFrame'), read.file, quoted, warning],
    },
  ];
}
