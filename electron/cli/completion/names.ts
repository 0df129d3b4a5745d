import path from 'node:path';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatAge, formatTokens } from '../../../shared/inventory/format.ts';
import type { Tool } from '../../../shared/inventory/inventory.ts';
import { ITEM_LABELS, type Item, type ItemKind } from '../../../shared/inventory/items.ts';
import { figuresOfItem } from '../../../shared/totals/items.ts';
import type { Environment } from '../../base/environment.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { readProfiles } from '../../engine/stores/profiles.ts';
import { entriesAt, headOf } from '../../engine/write/history.ts';
import { gitAt } from '../../features/budget/repository.ts';
import { engineFor, openRowlessContext, wishesOf } from '../common/context.ts';
import { placeOf } from '../common/journal-place.ts';
import type { Options } from '../common/options.ts';
import { shownName } from '../lines/request-lines.ts';
import type { Candidate } from './candidates.ts';
import type { Place } from './place.ts';

export type NameKind =
  'server' | 'tool' | 'built-in' | 'keepable' | 'profile' | 'model' | 'version' | 'change' | 'revision' | ItemKind;

function optionsAt({ values }: Place, environment: Environment): Options {
  return {
    client: values.get('client'),
    clientVersion: values.get('clientVersion'),
    // The shell has not expanded it yet.
    project: values.get('project')?.replace(/^~(?=$|\/)/, () => path.resolve(environment.home)),
    model: values.get('model'),
    counter: values.get('counter'),
    demo: values.has('demo'),
    dryRun: true,
    startsNothing: true,
  };
}

/** From the configs and the cache. It starts no server or client, and changes no setting. */
async function pricedAt(place: Place, environment: Environment): Promise<PricedReading> {
  const options = optionsAt(place, environment);
  const { engine, target } = await openRowlessContext(environment, options, await engineFor(environment, options));
  return engine.load(target);
}

/** A summary holds servers' names, so only the age is shown. */
async function changesAt(place: Place, environment: Environment): Promise<Candidate[]> {
  const options = optionsAt(place, environment);
  const { journal } = await engineFor(environment, options);
  return entriesAt(journal.read(), placeOf(environment, options))
    .map(headOf)
    .filter(({ undone, redoable }) => (place.command?.name() === 'redo' ? redoable : !undone))
    .map(({ id, at }) => ({ word: id, about: formatAge(at, Date.now()) }))
    .reverse();
}

/** They hold for every client, so none has to be evident. */
async function profilesAt(place: Place, environment: Environment): Promise<Candidate[]> {
  const options = optionsAt(place, environment);
  const engine = await engineFor(environment, options);
  return readProfiles(engine.siteOf(wishesOf(engine, options).project)).profiles.map(({ name }) => ({ word: name }));
}

async function revisionsAt(place: Place, environment: Environment): Promise<Candidate[]> {
  const options = optionsAt(place, environment);
  const engine = await engineFor(environment, options);
  return gitAt(engine.siteOf(wishesOf(engine, options).project))
    .refs()
    .map((word) => ({ word }));
}

export async function namesOf(kind: NameKind, place: Place, environment: Environment): Promise<Candidate[]> {
  if (kind === 'change') return changesAt(place, environment);
  if (kind === 'revision') return revisionsAt(place, environment);
  if (kind === 'profile') return profilesAt(place, environment);
  const { inventory, target } = await pricedAt(place, environment);
  const { command, operands } = place;
  const wouldMove = ({ name, server, enabled }: Tool): boolean => {
    if (command?.name() === 'off') return enabled;
    const isNew = inventory.servers.some((own) => own.name === server && own.arrived.includes(name));
    return command?.name() !== 'on' || !enabled || isNew;
  };
  const tools = (isOffered: (tool: Tool) => boolean): Candidate[] =>
    inventory.tools
      .filter((tool) => isOffered(tool) && wouldMove(tool))
      .map(({ name, tokens }) => ({ word: name, about: formatTokens(tokens) }));
  const items = (isOffered: (item: Item) => boolean): Candidate[] =>
    inventory.items.filter(isOffered).map((item) => ({
      word: shownName(inventory, item),
      about: formatTokens(figuresOfItem(inventory, weighSaved(inventory), item).tokens),
    }));
  const servers = inventory.servers.map(({ name }) => ({ word: name }));
  switch (kind) {
    case 'server':
      return servers.filter(({ word }) => !operands.includes(word));
    case 'tool':
      return tools(({ server, name }) => server === operands[0] && !operands.includes(name, 1));
    case 'built-in':
      return tools(({ server }) => server === null);
    case 'keepable':
      return [...servers, ...tools(() => true), ...items((item) => ITEM_LABELS[item.kind].hasUse === true)];
    case 'model':
      return inventory.model.choices.map((word) => ({ word }));
    case 'version':
      return target.client.versions.map(({ version, title }) => ({ word: version, about: title }));
    default:
      return items((item) => item.kind === kind && !item.fixed && item.enabled === (command?.name() === 'off'));
  }
}
