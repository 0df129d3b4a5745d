import { isString, valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import { type HookFile, unknownHooks } from '../../kit/items/unknown-hooks.ts';
import type { Config } from '../config.ts';
import type { Plugin } from '../plugins.ts';

export function hookItems({ site, layers }: Config, plugins: () => Plugin[]): ItemProvider {
  const { dirname, join, resolve } = site.paths;
  const read = (file: string): Pick<HookFile, 'file' | 'value'> => ({ file, value: site.files.json(file).value });
  const ofPlugin = ({ id, root, manifest }: Plugin): HookFile[] =>
    [valueAt(manifest.value, 'hooks') ?? 'hooks/hooks.json'].flat().map((given) => ({
      ...(isString(given) ? read(resolve(root, given)) : { file: manifest.path, value: given }),
      scope: 'plugin',
      plugin: id,
    }));
  const beside = ({ file, scope }: HookFile): HookFile => ({ ...read(join(dirname(file), 'hooks.json')), scope });
  return unknownHooks(['SessionStart', 'UserPromptSubmit'], () =>
    setting(layers, 'features', 'hooks') === false
      ? []
      : [...layers, ...layers.map(beside), ...plugins().flatMap(ofPlugin)],
  );
}
