// Settings and variables that change a client's request in a way that Tare does not price. Each client has a table.
import type { Problem } from '../../../../shared/inventory/inventory.ts';
import type { Variables } from '../../../base/environment.ts';
import { entriesOf, isObject, valueAt } from '../../../base/json.ts';
import type { Site } from '../client.ts';
import { decidingLayer, type Layer, setting } from './layers.ts';
import { counts } from './scopes.ts';

export interface Unmodelled {
  /** With spaces between them. A dot leads into an object, and `*` is any key. */
  keys?: string;
  /** With spaces between them. */
  variables?: string;
  /** The value with which the figures hold. By default false, or anything empty. A variable's 1 and 0 are true and false. */
  usual?: unknown;
  /** What it does to the request, as in "adds tools of its own". */
  effect: string;
}

interface Settings {
  site: Site;
  /** Weakest first. */
  layers: readonly Layer[];
  /** Where the client has more than those of the environment. */
  variables?: Variables;
}

/** The file, or the variable, and the name to show. */
type Finding = [file: string, name: string];

const wordsOf = (text = ''): string[] => text.split(/\s+/).filter(Boolean);

function pathsIn(value: unknown, [key, ...rest]: string[]): string[][] {
  if (key === undefined) return value === undefined ? [] : [[]];
  const names = key === '*' ? entriesOf(value).map(([name]) => name) : [key];
  return names.flatMap((name) => pathsIn(valueAt(value, name), rest).map((below) => [name, ...below]));
}

const isEmpty = (value: unknown): boolean =>
  !value || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

const isUsual = (value: unknown, { usual }: Unmodelled): boolean =>
  usual === undefined ? isEmpty(value) : value === usual;

function keysSet(row: Unmodelled, { layers }: Settings): Finding[] {
  return wordsOf(row.keys)
    .flatMap((key) => layers.flatMap(({ value }) => pathsIn(value, key.split('.'))))
    .filter((path) => !isUsual(setting(layers, ...path), row))
    .map((path) => [decidingLayer(layers, ...path)?.file ?? '', path.join('.')]);
}

function variableValue(text: string): unknown {
  if (/^(?:1|true|yes|on)$/i.test(text)) return true;
  return /^(?:0|false|no|off)$/i.test(text) ? false : text;
}

function variablesSet(row: Unmodelled, { site, variables }: Settings): Finding[] {
  const given = variables ?? (counts(site, 'environment') ? site.environment.variables : {});
  return wordsOf(row.variables).flatMap((name): Finding[] => {
    const text = given[name]?.trim();
    return text && !isUsual(variableValue(text), row) ? [[name, name]] : [];
  });
}

/** A notice for each row of the table that is in force, by file. It names the setting, and never its value. */
export function unmodelledNotices(table: readonly Unmodelled[], settings: Settings): Problem[] {
  return table.flatMap((row) => {
    const findings = [...keysSet(row, settings), ...variablesSet(row, settings)];
    return [...new Set(findings.map(([file]) => file))].map((file): Problem => {
      const names = new Set(findings.flatMap(([where, name]) => (where === file ? [name] : [])));
      const subject = names.size === 1 ? [...names].join() : `Each of ${[...names].join(', ')}`;
      return { kind: 'notice', file, message: `${subject} ${row.effect}. Tare's figures do not take that in.` };
    });
  });
}
