// Plugins are code, so only running one would show what it adds.
import { fileURLToPath } from 'node:url';
import type { ItemChange } from '../../../../shared/changes/item.ts';
import type { Rule, Source } from '../../../../shared/inventory/inventory.ts';
import { lazy } from '../../../base/collections.ts';
import { isString, itemsOf, valueAt } from '../../../base/json.ts';
import { maskOf } from '../../../base/secrets.ts';
import type { CandidateEdit, EditContext, FileEdit, ItemProvider } from '../../kit/client.ts';
import { type Layer, ruleOf, sourceOf } from '../../kit/config/layers.ts';
import { unmodelledNotices } from '../../kit/config/unmodelled.ts';
import type { ItemListing } from '../../kit/item-source.ts';
import { ItemFiles } from '../../kit/items/item-files.ts';
import { isEditable } from '../../kit/rules/candidates.ts';
import { type Config, fileFor, folderOf } from '../config.ts';
import { ownPluginItems, PLUGIN_KEYS, removalOf } from '../own-plugins.ts';
import { adding, dropping, policiesOn } from '../policies.ts';
import { variableRule } from '../settings.ts';
import { reachesFarEnough } from './name-rules.ts';
import type { Places } from './places.ts';

interface Plugin {
  /** What a policy on `plugin.use` goes by: a package's name without its version, or an absolute path. */
  target: string;
  source: Source;
  /** The config that names it. */
  layer?: Layer;
}

export const isScript = (name: string): boolean => /\.[jt]s$/.test(name);

const NO_SWITCH = 'OpenCode 1 has no setting that stops one plugin. OPENCODE_PURE=1 stops them all';
const LOADS_CODE = [{ keys: PLUGIN_KEYS.join(' '), effect: 'loads code that can add and reword tools' }];

export class Plugins implements ItemProvider {
  readonly kind = 'plugin';
  private readonly all = lazy(() => this.byName([...this.inFolders(), ...this.inConfigs()]));

  constructor(
    private readonly config: Config,
    private readonly places: () => Places,
  ) {}

  list(): ItemListing {
    const { site, major } = this.config;
    const running = new Set(
      [...this.all()].flatMap(([name, { layer }]) => (layer && !this.offBy(name) ? [layer] : [])),
    );
    return {
      items: [...this.all()].map(([name, { source }]) => ({
        name,
        summary: 'Code that can add tools and text. Tare does not run it.',
        source,
        text: null,
        fixed: major === 1 ? NO_SWITCH : undefined,
      })),
      problems: [...running].flatMap((layer) => unmodelledNotices(LOADS_CODE, { site, layers: [layer] })),
    };
  }

  offBy(name: string): Rule | null {
    if (this.config.major === 1) return variableRule(this.config, 'OPENCODE_PURE');
    const plugin = this.all().get(name);
    const policy = plugin && policiesOn(this.config, this.spelt(plugin.target), 'plugin.use').at(-1);
    return policy?.denies ? ruleOf(policy) : removalOf(this.config, plugin && this.idOf(plugin));
  }

  /** `"-ID"` in `plugins` needs the id that its code exports. A policy does not, and keeps that code from loading. */
  candidates(change: ItemChange, context: EditContext): CandidateEdit[] | string {
    const plugin = this.all().get(change.name);
    if (!plugin) return [];
    if (change.enabled) return [this.lifting(plugin)];
    const rule = this.offBy(change.name);
    if (rule && reachesFarEnough(rule, change, context)) return [{ edits: [] }];
    const denying = (scope: 'user' | 'project', resource: string): FileEdit[] => [
      adding(fileFor(this.config, scope), 'plugin.use', resource, 'deny'),
    ];
    const forAll = denying('user', this.spelt(plugin.target));
    if (context.scope === 'user') return [{ edits: forAll }];
    const portable = this.portable(plugin);
    if (portable) return [{ edits: denying('project', portable) }];
    const why = "the setting would put a path of this machine into the team's file";
    if (!context.byDefault) return `${why}. Use the user scope.`;
    return [
      { edits: forAll, scope: 'user', note: `This goes to the user scope, and so holds in all your projects: ${why}.` },
    ];
  }

  private lifting(plugin: Plugin): CandidateEdit {
    const own = [this.spelt(plugin.target), this.portable(plugin)];
    const denies = policiesOn(this.config, this.spelt(plugin.target), 'plugin.use').filter(
      (policy) => policy.denies && own.includes(policy.pattern) && isEditable(policy),
    );
    const id = this.idOf(plugin);
    const removals = this.config.layers.filter(isEditable).flatMap((layer) =>
      PLUGIN_KEYS.filter((key) => id && itemsOf(valueAt(layer.value, key)).includes(`-${id}`)).map((key) => ({
        ...sourceOf(layer),
        key,
      })),
    );
    const touches = [...denies, ...removals];
    return {
      edits: [
        ...denies.map(dropping),
        ...removals.map(({ file, key }): FileEdit => ({ file, op: 'drop', path: [key], value: `-${id}` })),
      ],
      touches,
      // That is where it was switched off, with no scope chosen.
      scope: !this.portable(plugin) && touches.every(({ scope }) => scope === 'user') ? 'user' : undefined,
    };
  }

  private spelt(target: string): string {
    return target.replaceAll(this.config.site.paths.sep, '/');
  }

  /** A resource that holds in every checkout, if there is one. */
  private portable({ target }: Plugin): string | undefined {
    const { isAbsolute, relative } = this.config.site.paths;
    const { shared } = this.places();
    if (!isAbsolute(target)) return /^[@\w][\w./-]*$/.test(target) ? target : undefined;
    const inside = shared && this.places().sourceAt(target).scope === 'project' && relative(shared, target);
    return inside ? `*/${this.spelt(inside)}` : undefined;
  }

  /** Where a plugin is one file with just one id in it, that is the one that it exports. */
  private idOf({ target }: Plugin): string | undefined {
    const { site } = this.config;
    if (!site.paths.isAbsolute(target) || !isScript(target)) return undefined;
    const ids = [
      ...(new ItemFiles(site).read(target)?.text ?? '').matchAll(/\bid["']?\s*:\s*(?:["']([\w.@/-]+)["'])?/g),
    ];
    return ids.length === 1 ? ids[0]?.[1] : undefined;
  }

  /** A local one goes by its file's name, unless another has that too. */
  private byName(plugins: Plugin[]): Map<string, Plugin> {
    const { basename, isAbsolute } = this.config.site.paths;
    const distinct = [...new Map(plugins.map((plugin) => [plugin.target, plugin])).values()];
    const short = ({ target }: Plugin): string => (isAbsolute(target) ? basename(target) : maskOf([])(target));
    const isShared = (plugin: Plugin): boolean =>
      distinct.some((other) => other !== plugin && short(other) === short(plugin));
    return new Map(
      distinct.map((plugin) => [isShared(plugin) && isAbsolute(plugin.target) ? plugin.target : short(plugin), plugin]),
    );
  }

  private inFolders(): Plugin[] {
    const { site, major } = this.config;
    const { join } = site.paths;
    const places = this.places();
    const isPlugin = (path: string): boolean => isScript(path) || (major === 2 && site.files.list(path).length > 0);
    return places
      .configFolders()
      .flatMap((holder) => [join(holder, 'plugin'), join(holder, 'plugins')])
      .flatMap((folder) => site.files.list(folder).map((name) => join(folder, name)))
      .filter(isPlugin)
      .map((target) => ({ target, source: places.sourceAt(target) }));
  }

  private inConfigs(): Plugin[] {
    return this.config.layers.flatMap((layer) =>
      PLUGIN_KEYS.flatMap((key) => itemsOf(valueAt(layer.value, key)))
        .map((item) => itemsOf(item)[0] ?? valueAt(item, 'package') ?? item)
        .filter(isString)
        .filter((written) => !written.startsWith('-') && !ownPluginItems(layer).includes(written))
        .map((written) => ({ target: this.targetOf(layer, written), source: sourceOf(layer), layer })),
    );
  }

  private targetOf(layer: Layer, written: string): string {
    const { site } = this.config;
    const spec = this.places().expanded(layer, written);
    if (/^file:\/\/\/[^%]*(?:%20[^%]*)*$/.test(spec)) return fileURLToPath(spec);
    if (/^\.\.?\//.test(spec) || site.paths.isAbsolute(spec)) return site.paths.resolve(folderOf(site, layer), spec);
    // Any other variable stays as it is written, since it may hold a secret.
    return written.replace(/(?<=.)@[^@]*$/, '');
  }
}
