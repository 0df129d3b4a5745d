import type { Pair } from '../../../shared/base/server-spec.ts';
import type { SlimChange } from '../../../shared/changes/slim.ts';
import { formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory, Scope, Server } from '../../../shared/inventory/inventory.ts';
import { capField } from '../../../shared/inventory/result-cap.ts';
import { NO_SLIM, type SlimMode, type SlimSettings } from '../../../shared/inventory/slim-settings.ts';
import { changeFor } from '../../../shared/slim.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { sidesJson, totalsJson } from '../../features/report/json.ts';
import { adviseSlim } from '../../features/slim/advice.ts';
import { previewSlim } from '../../features/slim/preview.ts';
import { type Context, loadPriced, openContext } from '../common/context.ts';
import { serverNamed } from '../common/names.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { adviceLines, previewLines } from '../lines/slim-lines.ts';
import { writeChanges } from './write.ts';

interface SlimOptions {
  mode?: SlimMode;
  maxResult?: number | 'off';
  apply?: boolean;
  group?: string[];
  describe?: string[];
  unwrap?: string[];
  wrap?: string[];
}

/** Laid over what the entry has. An empty value takes an edit back. */
function withPairs(earlier: readonly Pair[], flag: string, given: readonly string[] = []): Pair[] {
  const pairs = given.map((text): Pair => {
    const split = text.indexOf('=');
    if (split < 1) throw new TareError('usage', `${flag} takes TOOL=VALUE, and not "${plainLine(text)}".`);
    return [text.slice(0, split), text.slice(split + 1)];
  });
  return [...new Map([...earlier, ...pairs])].filter(([, value]) => value !== '');
}

function settingsOf({ slim = NO_SLIM }: Server, options: SlimOptions): SlimSettings {
  const { mode = slim.mode, unwrap = [], wrap = [] } = options;
  // By itself, --mode off gives back the original entry.
  const { maxResult = options.mode === 'off' ? 'off' : slim.maxResult } = options;
  return {
    mode,
    groups: withPairs(slim.groups, '--group', options.group),
    descriptions: withPairs(slim.descriptions, '--describe', options.describe),
    unwrapped: [...new Set([...slim.unwrapped, ...unwrap])].filter((name) => !wrap.includes(name)),
    ...capField(maxResult === 'off' ? undefined : maxResult),
  };
}

/** Each entry is rewritten where it is, so a scope can only be confirmed. */
function scopeOf({ scopes }: Inventory, { source }: Server, asked: Scope | undefined): Scope | undefined {
  const scope = scopes.find((choice) => choice.scope === source.scope)?.scope;
  if (asked && scope && asked !== scope)
    throw new TareError(
      'usage',
      `Slim rewrites the entry where it is, in ${source.file} (${scope}). Leave out --scope.`,
    );
  return scope;
}

function write(
  context: Context,
  priced: PricedReading,
  changes: SlimChange[],
  extraJson: object = {},
): Promise<number> {
  const { inventory } = priced;
  const [scope] = changes.map(({ name }) => scopeOf(inventory, serverNamed(inventory, name), context.options.scope));
  return writeChanges({ ...context, options: { ...context.options, scope } }, priced, changes, {}, extraJson);
}

const notKnown = (names: string[]): string =>
  `The tools of ${formatList(names.map((name) => plainLine(name)))} are not known. Add --connect to measure them.`;

async function previewOne(context: Context, priced: PricedReading, { name, settings }: SlimChange): Promise<void> {
  if (serverNamed(priced.inventory, name).measuredAt === null) throw new TareError('unmeasured', notKnown([name]));
  const preview = await previewSlim(context.engine, priced, name, settings);
  const choices = preview.choices.map((own) => ({ ...own, totals: totalsJson(priced.inventory, own.totals) }));
  if (context.options.json) printJson({ client: context.target.client.id, ...preview, choices });
  else print(previewLines(preview, settings.mode));
}

async function advise(
  context: Context,
  priced: PricedReading,
  only: string[] | undefined,
  apply: boolean,
): Promise<number> {
  const advice = await adviseSlim(context.engine, priced, only);
  const unmeasured = priced.inventory.servers
    .filter(({ name, starts, measuredAt }) => starts && measuredAt === null && (only?.includes(name) ?? true))
    .map(({ name }) => name);
  if (unmeasured.length > 0) {
    const message = notKnown(unmeasured);
    if (advice.servers.length === 0) throw new TareError('unmeasured', message);
    warn([message]);
  }
  const writes = apply && advice.offers.length > 0;
  if (!context.options.json) print(adviceLines(advice, writes));
  else if (!writes)
    printJson({ client: context.target.client.id, written: false, ...advice, ...sidesJson(priced.inventory, advice) });
  return writes
    ? write(context, priced, advice.offers.map(changeFor), { offers: advice.offers, servers: advice.servers })
    : EXIT.done;
}

export async function slim(environment: Environment, options: Options & SlimOptions, given: string[]): Promise<number> {
  const names = [...new Set(given)];
  const { mode, maxResult, apply = false } = options;
  const edits = [options.group, options.describe, options.unwrap, options.wrap].some(Boolean);
  if (apply && (mode || maxResult || edits))
    throw new TareError('usage', '--apply writes the recommended modes. Leave it out to choose for yourself.');
  if (edits && names.length !== 1) throw new TareError('usage', 'Name the one server whose tools to edit.');
  if (mode && names.length === 0) throw new TareError('usage', `Name the servers: tare slim SERVER… --mode ${mode}`);

  if (maxResult && names.length === 0)
    throw new TareError('usage', `Name the servers: tare slim SERVER… --max-result ${maxResult}`);
  const context = await openContext(environment, options);
  const only = names.length > 0 ? names : undefined;
  // The entry fixes its groups, which takes the server's list.
  const connect = options.connect || (mode === 'group' && !options.dryRun);
  const priced = await loadPriced({ ...context, options: { ...context.options, connect } }, only);
  const servers = names.map((name) => serverNamed(priced.inventory, name));
  const changes = servers.map(
    (server): SlimChange => ({ kind: 'slim', name: server.name, settings: settingsOf(server, options) }),
  );
  if (maxResult && edits && !mode && changes[0]?.settings.mode === 'off')
    throw new TareError('usage', 'Edits to tools need a mode. Add --mode, or give --max-result alone.');
  if (mode || maxResult || (edits && changes[0]?.settings.mode !== 'off')) return write(context, priced, changes);
  const [change, ...others] = changes;
  if (!change || others.length > 0 || apply) return advise(context, priced, only, apply);
  await previewOne(context, priced, change);
  return EXIT.done;
}
