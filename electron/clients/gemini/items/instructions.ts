import { isString, stringsOf, valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { foldersUp, isWithin } from '../../kit/config/folders.ts';
import { setting } from '../../kit/config/layers.ts';
import { counts } from '../../kit/config/scopes.ts';
import type { DeclaredItem, ItemListing, Wording } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import type { Config } from '../config.ts';
import { contextText, withImports } from './imports.ts';
import { inExtension, inHome, type Place, readsProject, rootOf } from './places.ts';
import { shipped } from './shipped.ts';
import { contextBlock } from './wording.ts';

const USUAL = 'GEMINI.md';

/** Where in the request a file stands. */
type Section = 'global' | 'extension' | 'project' | 'memory';

interface ContextFile extends Omit<Place, 'folder'> {
  file: string;
  section: Section;
}

const namesIn = (value: unknown): string[] =>
  stringsOf([value].flat())
    .map((name) => name.trim())
    .filter(Boolean);

function markersOf({ layers }: Config): string[] {
  const markers = setting(layers, 'context', 'memoryBoundaryMarkers');
  return Array.isArray(markers) ? stringsOf(markers) : ['.git'];
}

/** The project's private memory lies under the short name that Gemini CLI has given it. */
function memoryFiles({ site, locations }: Config, names: string[]): string[] {
  if (!counts(site, 'user')) return [];
  const { join } = site.paths;
  const own = join(locations.home, '.gemini');
  const slug = valueAt(site.files.json(join(own, 'projects.json')).value, 'projects', site.project);
  if (!isString(slug)) return [];
  const inMemory = (name: string): string => join(own, 'tmp', slug, 'memory', name);
  return site.files.exists(inMemory('MEMORY.md')) ? [inMemory('MEMORY.md')] : names.map(inMemory);
}

function contextFiles(config: Config): ContextFile[] {
  const { site, locations } = config;
  const { join } = site.paths;
  const names = [...new Set([...namesIn(setting(config.layers, 'context', 'fileName')), USUAL])];
  const under = ({ folder, ...place }: Place, section: Section, wanted = names): ContextFile[] =>
    wanted.map((name) => ({ ...place, section, file: join(folder, name) }));
  const above = readsProject(config) ? foldersUp(site, rootOf(site, site.project, markersOf(config))) : [];
  const ownAt = above.indexOf(join(locations.home, '.gemini'));
  const folders = (ownAt < 0 ? above : above.slice(0, ownAt)).reverse();
  return [
    ...inHome(config, '.gemini').flatMap((place) => under(place, 'global')),
    ...config.installed.flatMap((extension) =>
      under(
        inExtension(config, extension),
        'extension',
        namesIn(valueAt(extension.value, 'contextFileName') || USUAL),
      ).filter(({ file }) => isWithin(extension.root, file, site.environment.platform)),
    ),
    ...folders.flatMap((folder) => under({ folder, scope: 'project' }, 'project')),
    ...memoryFiles(config, names).map((file): ContextFile => ({ file, scope: 'user', section: 'memory' })),
  ];
}

function frameOf(sections: Set<Section>, model: string | null): Wording {
  const tagged = (tag: string): string => `<${tag}_context>\n</${tag}_context>\n`;
  const inMessage = (['extension', 'project'] as const).filter((section) => sections.has(section));
  const inPrompt = [sections.has('global') && 'UserFiles', sections.has('memory') && 'Memory'].filter(isString);
  return [
    inPrompt.length > 0 ? shipped(model, `around${inPrompt.join('And')}`) : '',
    ...(inMessage.length > 0 ? ['loaded', ...inMessage].map(tagged) : []),
  ];
}

function list(config: Config, model: string | null): ItemListing {
  const { site } = config;
  const files = new ItemFiles(site);
  const isFlat = setting(config.layers, 'context', 'importFormat') === 'flat';
  const real = new Set<string>();
  const tops = contextFiles(config).flatMap((top) => {
    const whole = contextText(site, files, top.file);
    if (whole === undefined || real.has(site.files.realPathOf(top.file))) return [];
    real.add(site.files.realPathOf(top.file));
    return [{ ...top, whole }];
  });
  const listed = new Set(tops.map(({ file }) => file));
  const sections = new Set<Section>();
  const items = tops.flatMap(({ file, scope, parent, section, whole }): DeclaredItem[] => {
    const root = rootOf(site, site.paths.dirname(file), markersOf(config));
    const { text, imports } =
      whole === null ? { text: null, imports: [] } : withImports({ site, files, root, isFlat, listed }, file, whole);
    const isEmpty = text === '' && imports.length === 0;
    if (!isEmpty && (!parent || config.extensions.some(({ name }) => name === parent.name))) sections.add(section);
    const remedy = parent ? `Switch off the plugin ${parent.name}` : 'Shorten it, or move it away';
    return [
      {
        name: file,
        summary: section === 'memory' ? "The project's private memory" : '',
        source: { file, scope },
        parent,
        fixed: `Gemini CLI has no setting that leaves out one context file. ${remedy}`,
        text: text === null ? null : isEmpty ? '' : contextBlock(file, text),
      },
      ...imports.map(
        ({ file: name, importer, text: own }): DeclaredItem => ({
          name,
          summary: `Imported by ${site.paths.basename(importer)}`,
          source: { file: name, scope },
          parent: { kind: 'instructions', name: importer },
          fixed: `Gemini CLI has no setting that leaves out an import. Remove its @ line from ${importer}`,
          text: own,
        }),
      ),
    ];
  });
  return { items, frame: frameOf(sections, model), problems: files.problems };
}

export const instructions = (config: Config): ItemProvider => ({
  kind: 'instructions',
  list: ({ model }) => list(config, model),
  offBy: () => null,
});
