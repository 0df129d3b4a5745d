import type { Rule } from '../../../../shared/inventory/inventory.ts';
import { valueAt } from '../../../base/json.ts';
import type { ItemProvider } from '../../kit/client.ts';
import { decidingLayer, sourceOf } from '../../kit/config/layers.ts';
import type { DeclaredItem, ItemListing } from '../../kit/item-source.ts';
import { offByKey } from '../../kit/items/key-switch.ts';
import type { Config } from '../config.ts';
import { folderTree } from './folder-tree.ts';
import { flagAt, keyCandidates } from './key-switch.ts';
import { shipped } from './shipped.ts';

const TREE = 'folder-tree';
const TREE_KEY = flagAt('context', 'includeDirectoryTree');

const UNKNOWN = [
  {
    name: 'discovered-tools',
    path: ['tools', 'discoveryCommand'],
    summary: 'The tools that a command lists as a session starts',
  },
  {
    name: 'included-folders',
    path: ['context', 'includeDirectories'],
    summary: 'The outlines and context files of more folders',
  },
];

function unknownItems({ layers }: Config): DeclaredItem[] {
  return UNKNOWN.flatMap(({ name, path, summary }) => {
    const layer = decidingLayer(layers, ...path);
    if (!layer || String(valueAt(layer.value, ...path) ?? '') === '') return [];
    const fixed = `it comes from ${path.join('.')} in ${layer.file}. Remove that key`;
    return [{ name, summary, source: sourceOf(layer), fixed, text: null }];
  });
}

export const other = (config: Config): ItemProvider => ({
  kind: 'other',
  list({ model }): ItemListing {
    const { text, isCut } = folderTree(config);
    const tree: DeclaredItem = {
      name: TREE,
      summary: "The names of up to 200 of the project's files and folders",
      source: null,
      text: [shipped(model, 'aroundTree'), isCut ? shipped(model, 'treeIsCut') : '', text],
    };
    return { items: [tree, ...unknownItems(config)] };
  },
  offBy: (name): Rule | null => (name === TREE ? offByKey({ settings: config.layers }, TREE_KEY) : null),
  candidates: ({ enabled }, context) => keyCandidates(config, TREE_KEY, enabled, context),
});
