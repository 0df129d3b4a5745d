import type { ItemProvider } from '../../kit/client.ts';
import { setting } from '../../kit/config/layers.ts';
import { type HookFile, unknownHooks } from '../../kit/items/unknown-hooks.ts';
import type { Config } from '../config.ts';
import type { Extension } from '../extensions.ts';

export function hooks({ site, layers, installed }: Config): ItemProvider {
  const ofExtension = ({ name, root }: Extension): HookFile => {
    const file = site.paths.join(root, 'hooks', 'hooks.json');
    return { file, scope: 'plugin', plugin: name, value: site.files.json(file).value };
  };
  return unknownHooks(['SessionStart', 'BeforeAgent'], () =>
    setting(layers, 'hooksConfig', 'enabled') === false ? [] : [...layers, ...installed.map(ofExtension)],
  );
}
