import { isString, type JsonObject, stringsOf } from '../../base/json.ts';
import type { ItemFiles } from '../kit/items/item-files.ts';
import type { Config } from './config.ts';
import { type Holder, holdersIn, holdersOf, markdownIn } from './holders.ts';
import type { Plugin } from './plugins.ts';

export interface AgentFile extends Holder {
  file: string;
  /** A plugin's has the plugin's name and its folders before it. */
  name: string;
  /** Null for a file that Tare has not read. */
  description: string | null;
  settings: JsonObject;
  /** Null as above. */
  prompt(): string | null;
}

/** From a list or from one text. A name may have arguments after it. */
export const toolsIn = (value: unknown): string[] =>
  stringsOf([value].flat())
    .join()
    .match(/(?:[^\s,(]|\([^)]*\)?)+/g) ?? [];

/** Highest priority first. Only a plugin's agent may do without a name or a description. */
export function agentFiles(config: Config, files: ItemFiles, plugins: readonly Plugin[]): AgentFile[] {
  const { site } = config;
  const holders = [...holdersOf(config, 'agents'), ...plugins.flatMap((plugin) => holdersIn(site, plugin, 'agents'))];
  return holders.flatMap((holder) =>
    markdownIn(site, files, holder).flatMap(({ file, folders }): AgentFile[] => {
      const read = files.read(file);
      if (!read) return [];
      const { place, scope, plugin } = holder;
      const settings = read.settings();
      const [named = '', described = ''] = [settings.name, settings.description].map((text) =>
        isString(text) ? text : '',
      );
      const isSound = named && described && !named.includes(':');
      if (!plugin && !isSound && read.text !== null) return [];
      const own = named || site.paths.basename(file, '.md');
      const name = plugin ? [plugin.name, ...folders, own].join(':') : own;
      const said = plugin ? described.trim() || `Agent from ${plugin.name} plugin` : described;
      const description = read.text === null ? null : said;
      const prompt = (): string | null => (read.text === null ? null : read.body().trim());
      return [{ place, scope, plugin, file, name, description, settings, prompt }];
    }),
  );
}
