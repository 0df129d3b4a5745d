// One session of a client with a profile: what it is started with, and what its request then carries.
import { type AnySwitch, isAnySwitch, labelOf } from '../../../shared/changes/change.ts';
import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatList, formatPlace } from '../../../shared/inventory/format.ts';
import type { Autonomy, Inventory } from '../../../shared/inventory/inventory.ts';
import { toolWithId } from '../../../shared/inventory/tool-index.ts';
import { changesForProfile, type NamedProfile } from '../../../shared/profile.ts';
import type { Totals } from '../../../shared/totals/totals.ts';
import { groupedBy } from '../../base/collections.ts';
import { TareError } from '../../base/errors.ts';
import type { Handover, Launcher, SessionSite } from '../../clients/kit/launcher.ts';
import type { Engine, PricedReading, Reading } from '../../engine/read/engine.ts';
import { offByIn } from '../../engine/read/off-by.ts';
import type { Target } from '../../engine/read/target.ts';
import { realPathOf } from '../../files/config-files.ts';
import { withOff } from './settings.ts';

type Invocation = SessionSite['invocation'];

export interface Session extends Handover {
  /** A fresh reading of what it gets. */
  inventory: Inventory;
  totals: Totals;
  /** Of the same command with no profile. */
  without: Totals;
  /** The text of its settings file. It may hold the person's secrets. */
  settings: string;
  /** What of the profile does not hold, in sentences. */
  notApplied: string[];
}

const MOST_NAMES = 6;
const STRICTNESS: readonly Autonomy[] = ['runs', 'asks', 'refused'];

/** The client as the person's command alone would start it. */
export function readCommand(
  engine: Engine,
  target: Target,
  launcher: Launcher,
  invocation: Invocation,
): Promise<Reading> {
  const site = { ...engine.siteOf(target.project), invocation };
  const files = site.files.again([{ realPath: realPathOf(invocation.file), text: launcher.ownSettings(site) }]);
  return engine.read(target, { files, invocation });
}

function namesOf(toggles: readonly AnySwitch[]): string {
  const nameOf = (one: AnySwitch): string =>
    one.kind === 'tool' && one.server !== null ? `${one.server}/${one.name}` : labelOf(one).subject;
  return formatList(toggles.map(nameOf), MOST_NAMES);
}

/** Only denies are added, but a client may let a later table or list take the place of an earlier one. */
function assertNothingGranted(before: Inventory, after: Inventory): void {
  const tools = before.tools.filter(({ id, enabled, autonomy }) => {
    const now = toolWithId(after, id);
    return now?.enabled && (!enabled || STRICTNESS.indexOf(now.autonomy) < STRICTNESS.indexOf(autonomy));
  });
  const started = new Set(after.servers.filter(({ starts }) => starts).map(({ name }) => name));
  const granted = [...tools, ...before.servers.filter(({ name, starts }) => !starts && started.has(name))];
  if (granted.length === 0) return;
  const names = formatList(
    granted.map(({ name }) => name),
    MOST_NAMES,
  );
  throw new TareError(
    'refused',
    `For one session, the profile would loosen your rules on ${names}, so nothing was started. Write it instead with: tare profile use NAME`,
  );
}

/** A session only ever switches off. What the config has off stays so, whatever the profile says. */
export async function planSession(
  engine: Engine,
  priced: PricedReading,
  launcher: Launcher,
  invocation: Invocation,
  named: NamedProfile,
): Promise<Session> {
  const { changes, missing, skipped } = changesForProfile(priced.inventory, named);
  const toggles = changes.filter(isAnySwitch);
  const offs = toggles.filter(({ enabled }) => !enabled);
  const { reading, left } = withOff(priced, invocation.file, offs);
  const { inventory } = await engine.price(reading);
  assertNothingGranted(priced.inventory, inventory);

  const shown = (file: string): string => (file === invocation.file ? 'your command' : file);
  const denied = groupedBy(
    toggles.filter(({ enabled }) => enabled),
    (on) => offByIn(priced.setup, on)?.file,
  );
  const closed = changes.filter((change) => change.kind === 'new-tools' && !change.enabled).map(({ name }) => name);
  const site = { ...reading.site, invocation };
  const handover = launcher.handover({ site, setup: reading.setup, version: reading.target.version });
  const notApplied = [
    left.length > 0 && `Still on, as no setting for one session switches it off here: ${namesOf(left)}.`,
    ...[...denied].map(([file, ons]) => file && `Still off, as ${shown(file)} has it off: ${namesOf(ons)}.`),
    closed.length > 0 && `Any tool that is new since Tare last connected to ${formatList(closed, MOST_NAMES)} is on.`,
    missing.length > 0 && `Not here, so left out: ${formatList(missing, MOST_NAMES)}.`,
    ...skipped,
    ...(handover.doubts ?? []),
    ...inventory.problems
      .filter(({ kind }) => kind !== 'notice')
      .map((problem) => `${formatPlace({ ...problem, file: shown(problem.file) })}: ${problem.message}`),
  ].filter((sentence): sentence is string => !!sentence);
  return {
    ...handover,
    inventory,
    totals: weighSaved(inventory).totals,
    without: weighSaved(priced.inventory).totals,
    settings: site.files.text(invocation.file).text ?? '{}',
    notApplied,
  };
}
