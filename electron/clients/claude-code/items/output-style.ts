import type { Source } from '../../../../shared/inventory/inventory.ts';
import { isString, valueAt } from '../../../base/json.ts';
import { sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import type { ItemFile, ItemFiles } from '../../kit/items/item-files.ts';
import { type KeySwitch, managedKey, offByKey } from '../../kit/items/key-switch.ts';
import type { Config } from '../config.ts';
import { type Holder, holdersIn, holdersOf, itemFilesOf, markdownIn } from '../holders.ts';
import type { Shipped } from '../measured.ts';
import { loadedPlugins } from '../plugins.ts';
import { onlyWith, parentOf } from './context.ts';
import { textIn } from './skill-files.ts';

export const STYLE = 'output-style';
const NO_STYLE = 'default';
const PATH = ['outputStyle'];

interface Style extends Source, Pick<Holder, 'plugin'> {
  name: string;
  read: ItemFile;
}

/** On is the style that a file names, though a stronger one may have set it aside. */
export function styleKey({ settings }: Config): KeySwitch {
  const named = settings.map(({ value }) => valueAt(value, ...PATH));
  return { path: PATH, on: named.findLast((name) => isString(name) && name !== NO_STYLE), off: [NO_STYLE] };
}

function stylesIn({ site }: Config, files: ItemFiles, holders: Holder[]): Style[] {
  return holders.flatMap((holder) =>
    markdownIn(site, files, holder).flatMap(({ file }) => {
      const [read, { scope, plugin }] = [files.read(file), holder];
      const own = textIn(read?.settings().name) || site.paths.basename(file, '.md');
      return read ? [{ file, scope, plugin, read, name: plugin ? `${plugin.name}:${own}` : own }] : [];
    }),
  );
}

const ofPlugins = (config: Config, files: ItemFiles): Style[] =>
  stylesIn(
    config,
    files,
    loadedPlugins(config).flatMap((plugin) => holdersIn(config.site, plugin, 'outputStyles')),
  );

const says = ({ read }: Style, key: string): boolean => textIn(read.settings()[key]) === 'true';

/** A plugin's that applies whatever the settings say. */
export const forcedStyle = (config: Config, files = itemFilesOf(config.site)): Style | undefined =>
  ofPlugins(config, files).find((style) => says(style, 'force-for-plugin'));

export function styleListing(config: Config, shipped: Shipped): ItemListing {
  const files = itemFilesOf(config.site);
  const key = styleKey(config);
  const forced = forcedStyle(config, files);
  const isOff = !forced && offByKey(config, key) !== null;
  const usable = (): Style[] => [
    ...stylesIn(config, files, holdersOf(config, 'outputStyles')),
    ...ofPlugins(config, files),
  ];
  const style = forced ?? (key.on === undefined ? undefined : usable().find(({ name }) => name === key.on));
  const builtIn = shipped.styles.find(({ name }) => name === key.on);
  if (!style && !builtIn && !isOff) return { items: [], problems: files.problems };

  const name = style?.name ?? builtIn?.name;
  const own = style &&
    style.read.text !== null && [shipped.text('styleFrame'), ` ${name}`, `${name}\n${style.read.body().trim()}\n`];
  const item: DeclaredItem = {
    name: STYLE,
    summary: name ? `The output style ${name}` : 'No output style is chosen',
    source: style ? sourceOf(style) : null,
    parent: parentOf(forced?.plugin),
    fixed: forced?.plugin ? onlyWith(forced.plugin) : managedKey(config, key),
    text: style ? own || null : (builtIn ?? null),
  };
  // With the older models, such a style takes the place of a part of the system prompt.
  const displaces = style && !isOff && !says(style, 'keep-coding-instructions');
  return { items: [item], frame: displaces ? shipped.text('styleDisplaces') : undefined, problems: files.problems };
}
