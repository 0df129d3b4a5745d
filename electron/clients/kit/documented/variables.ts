import { variableIn } from '../../../base/environment.ts';
import { isString, itemsOf, valueAt } from '../../../base/json.ts';
import { Expansion } from '../config/expansion.ts';
import type { Config, Layer } from './config.ts';

/** The placeholders that VS Code defines and Cursor has taken over. */
export const EDITOR_PLACEHOLDERS = ['userHome', 'workspaceFolder', 'workspaceFolderBasename', 'pathSeparator', '/'];

const PLACEHOLDER = /\$\{([^{}]+)\}/g;
const PLAIN_VARIABLE = /^(\w+)(?::-(.*))?$/s;

export interface Filling {
  expansion: Expansion;
  /** The environment variables that were asked for. */
  variables: Set<string>;
  /** Placeholders whose value Tare cannot know. They stay as written. */
  unknown: Set<string>;
}

function fixedValues({ site: { environment, project, paths } }: Config): Map<string, string> {
  const { basename, sep } = paths;
  const values = [environment.home, project, basename(project), sep, sep];
  return new Map(EDITOR_PLACEHOLDERS.map((name, index) => [name, values[index] ?? '']));
}

function contentsOf({ site }: Config, written: string): string | undefined {
  const { home } = site.environment;
  const file = site.paths.resolve(home, written.replace(/^~[\\/]/, ''));
  return site.files.text(file).text?.trim();
}

function defaultOf({ value }: Layer, id: string): string | undefined {
  const input = itemsOf(valueAt(value, 'inputs')).find((candidate) => valueAt(candidate, 'id') === id);
  return [valueAt(input, 'default')].find(isString);
}

/** For one entry of this file. */
export function fillingFor(config: Config, layer: Layer): Filling {
  const [variables, unknown] = [new Set<string>(), new Set<string>()];
  const fixed = fixedValues(config);
  const expansion: Expansion = new Expansion((text, note) => {
    const variable = (name: string, fallback?: string): string | undefined => {
      const value = [variableIn(config.site.environment, name), fallback].find(isString);
      variables.add(name);
      note(name, value);
      return value;
    };
    return text.replace(PLACEHOLDER, (written, inside: string) => {
      if (layer.borrowed && !layer.kindred) {
        const [, name, fallback] = PLAIN_VARIABLE.exec(inside) ?? [];
        return (name && variable(name, fallback)) ?? written;
      }
      const kind = inside.slice(0, inside.indexOf(':') + 1) || inside;
      const argument = inside.slice(kind.length);
      if (!config.client.placeholders.includes(kind)) return written;
      if (kind === 'env:') return variable(argument) ?? '';
      if (kind === 'file:') {
        const contents = contentsOf(config, argument);
        // A value is kept in a file of its own because it is secret, whatever its name.
        note(contents === undefined ? written : 'secret', contents);
        return contents ?? written;
      }
      if (!fixed.has(kind)) unknown.add(written);
      return fixed.get(kind) ?? (kind === 'input:' ? defaultOf(layer, argument) : undefined) ?? written;
    });
  });
  return { expansion, variables, unknown };
}
