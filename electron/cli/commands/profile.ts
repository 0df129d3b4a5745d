import { emptyDraft } from '../../../shared/changes/draft.ts';
import { selectionOf } from '../../../shared/changes/selection.ts';
import { formatCount, formatList, plainLine } from '../../../shared/inventory/format.ts';
import type { Inventory } from '../../../shared/inventory/inventory.ts';
import {
  changesForProfile,
  exportNotes,
  figuresOfProfile,
  formatReduction,
  PROFILE_CONSENTS,
  type Profile,
  profileOf,
  profileUse,
  withoutPersonal,
} from '../../../shared/profile.ts';
import { overlayOfSelection } from '../../../shared/profile-overlay.ts';
import { overlayOf } from '../../../shared/profile-switches.ts';
import type { Environment } from '../../base/environment.ts';
import { TareError } from '../../base/errors.ts';
import { unknownName } from '../../base/nearest.ts';
import type { PricedReading } from '../../engine/read/engine.ts';
import { exportsOf, profileEdit, profileNamed, readProfiles } from '../../engine/stores/profiles.ts';
import { figuresOf } from '../../engine/write/figure.ts';
import { takenIn } from '../../engine/write/taken.ts';
import { saveOwn } from '../../features/budget/save.ts';
import { totalsJson } from '../../features/report/json.ts';
import { unknownParts } from '../../features/report/request.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { type Context, loadPriced, openContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { offNamed } from '../common/overlay-names.ts';
import { diffLines, fileHeading } from '../lines/file-lines.ts';
import { table } from '../terminal/table.ts';
import { writeChanges } from './write.ts';

export type ProfileOptions = Options &
  ConsentOptions & {
    newTools?: 'on' | 'off';
    takeOut?: boolean;
    withPersonal?: boolean;
    off?: string[];
    onlyOff?: boolean;
  };

type Action = (context: Context, priced: PricedReading, name: string, options: ProfileOptions) => Promise<number>;

async function store(
  { engine, target }: Context,
  change: Parameters<typeof profileEdit>[1],
  options: Options,
): Promise<number> {
  const { dryRun = false } = options;
  const files = await saveOwn(engine, target, (site) => [profileEdit(site, change)], dryRun);
  if (files.length > 0) warn(exportNotes(exportsOf(engine.siteOf(target.project), change.name)));
  if (options.json)
    printJson({ name: change.name, shared: change.shared, written: !dryRun && files.length > 0, files });
  else if (files.length === 0) print(['Nothing to change: it is already so.']);
  else print(files.flatMap((file) => [fileHeading(file, dryRun), ...(dryRun ? diffLines(file) : [])]));
  return EXIT.done;
}

function profileToSave(
  { environment }: Context,
  inventory: Inventory,
  { off, onlyOff, newTools }: ProfileOptions,
): Profile {
  if ([off, onlyOff, newTools].filter(Boolean).length > 1)
    throw new TareError('usage', 'Each of --off, --only-off and --new-tools saves another kind of profile. Give one.');
  if (off)
    return overlayOf(
      inventory,
      off.map((word) => offNamed(inventory, word, environment.platform)),
    );
  if (onlyOff) return overlayOfSelection(inventory, selectionOf(inventory));
  const unlisted = inventory.servers
    .filter(({ starts, measuredAt }) => starts && measuredAt === null)
    .map((server) => server.name);
  if (unlisted.length > 0)
    warn([
      `The tools of ${formatList(unlisted)} are not known, so the profile has them all on, but for those that a rule has off. Add --connect.`,
    ]);
  return profileOf(inventory, selectionOf(inventory), newTools);
}

const ACTIONS: Record<string, Action> = {
  async save(context, { inventory }, name, options): Promise<number> {
    const whole = profileToSave(context, inventory, options);
    const shared = options.scope === 'project';
    const { profile, leftOut } =
      shared && !options.withPersonal ? withoutPersonal(inventory, whole) : { profile: whole, leftOut: [] };
    if (leftOut.length > 0)
      warn([
        `Left out of the team's file, as only you have them: ${plainLine(formatList(leftOut))}. To share their names and tools, add --with-personal.`,
      ]);
    return store(context, { name, shared, profile }, options);
  },

  async use(context, priced, name, options): Promise<number> {
    const named = { ...profileNamed(priced.site, name), taken: takenIn(context.engine.journal.read(), context.target) };
    const { changes, offOnlyHere, missing, skipped } = changesForProfile(priced.inventory, named);
    warn([...(missing.length > 0 ? [`Not here, so left out: ${plainLine(missing.join(', '))}.`] : []), ...skipped]);
    const all = [...changes, ...(options.scope ? offOnlyHere : [])];
    return writeChanges(
      context,
      priced,
      all,
      options,
      { missing, skipped },
      { profile: profileUse(named, all), fallsShort: missing.length + skipped.length > 0 },
    );
  },

  async list({ engine }, priced, _name, options): Promise<number> {
    const { site, inventory } = priced;
    const { profiles: stored, errors } = readProfiles(site);
    const taken = takenIn(engine.journal.readIfSound(), priced.target);
    const found = stored.map((named) => ({ ...named, taken }));
    warn(errors.map(({ message }) => message));
    const draft = { ...emptyDraft(inventory), consents: PROFILE_CONSENTS };
    const wishes = found.map((named) => changesForProfile(inventory, named).changes);
    const figures = await figuresOf(engine, priced, draft, wishes);
    const profiles = found.map((named, at) => ({
      name: named.name,
      shared: named.shared,
      overlay: named.profile.overlay === true,
      ...figuresOfProfile(inventory, named, figures[at]?.after),
      causes: figures[at]?.causes ?? [],
    }));
    const rows = profiles.map(({ name, shared, overlay, tools, totals, reduction, active, causes }) => ({
      cost: inventory.unverified ? totals.mcpUpfront : totals.request,
      note: active ? 'in use' : causes.join(' '),
      cells: [
        name,
        `${shared ? 'team' : 'mine'}${overlay ? ', overlay' : ''}`,
        formatCount(tools),
        `${totals.unknown > 0 ? 'at least ' : ''}${formatCount(totals.mcpUpfront)}`,
        formatReduction(reduction),
        inventory.unverified ? 'unknown' : `${unknownParts(totals) && 'at least '}${formatCount(totals.request)}`,
      ],
    }));
    const shown = profiles.map((own) => ({ ...own, totals: totalsJson(inventory, own.totals) }));
    if (options.json) printJson({ client: inventory.client.id, counter: inventory.counter.id, profiles: shown });
    else if (rows.length === 0 && errors.length === 0)
      print(['There is no profile yet. Save the present switches with: tare profile save NAME']);
    else
      print(
        table(
          {
            titles: ['profile', '', 'MCP tools', 'tokens up front', 'reduction', 'whole request'],
            numeric: [2, 3, 4, 5],
          },
          rows,
        ),
      );
    return errors.length > 0 ? EXIT.usage : EXIT.done;
  },

  async delete(context, { site }, name, options): Promise<number> {
    const { shared } = profileNamed(site, name, options.scope && options.scope === 'project');
    return store(context, { name, shared }, options);
  },

  async export(context, priced, name, options): Promise<number> {
    const status = await writeChanges(
      context,
      priced,
      [{ kind: 'agent', name, takeOut: options.takeOut ?? false }],
      options,
    );
    if (status === EXIT.done && !options.takeOut)
      warn(["To also take these tools out of the main agent's request, add --take-out."]);
    return status;
  },
};

export async function profile(
  environment: Environment,
  options: ProfileOptions,
  [verb = '', name]: string[],
): Promise<number> {
  const action = Object.hasOwn(ACTIONS, verb) ? ACTIONS[verb] : undefined;
  if (!action) throw unknownName('profile command', verb, Object.keys(ACTIONS));
  if (name === undefined && verb !== 'list')
    throw new TareError('usage', `Name the profile: tare profile ${verb} NAME`);
  const context = await openContext(environment, options);
  return action(context, await loadPriced(context), name ?? '', options);
}
