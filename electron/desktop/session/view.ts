import fs from 'node:fs';
import path from 'node:path';
import { NO_OWN_BUDGETS, NO_PREFERENCES } from '../../../shared/budget/budget.ts';
import type { View } from '../../../shared/ipc.ts';
import type { Environment } from '../../base/environment.ts';
import { sentenceOf } from '../../base/errors.ts';
import type { TargetFlags } from '../../engine/read/choices.ts';
import { chooseTarget } from '../../engine/read/choose-target.ts';
import { clientChoices } from '../../engine/read/client-choices.ts';
import type { Engine, PricedReading } from '../../engine/read/engine.ts';
import { withLastSession } from '../../engine/read/last-session.ts';
import { projectFolder } from '../../engine/read/target.ts';
import { ownBudgetsIn, preferencesIn, type Settings } from '../../engine/stores/settings.ts';
import { headOf, nextToRedo, nextToUndo } from '../../engine/write/history.ts';
import { otherSignIns, shownSignIn } from '../../features/sign-in/others.ts';
import { type ConfigFiles, signatureOf } from '../../files/config-files.ts';
import { NO_CHANGES } from '../../files/journal.ts';
import { budgetView, type OpenTeamBudget } from './budget-view.ts';

/** What a view was read from: it is out of date once any of this changes. */
export interface Watched {
  files: ConfigFiles[];
  journal: string;
  /** The settings file, while it keeps the view from being read. */
  damaged?: { file: string; signature: string };
}

/** An icon starts the app in the root, the home folder or its own, none of which a person meant to open. */
function openingProject({ cwd, home }: Environment, { recentProjects }: Settings): string | undefined {
  const fromIcon = [path.parse(cwd).root, home, path.dirname(process.execPath)].includes(cwd);
  return fromIcon ? (recentProjects.find((folder) => fs.existsSync(folder)) ?? home) : undefined;
}

function isFile(file: string): boolean {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

function configFilesOf({ site, inventory }: PricedReading): string[] {
  const parsed = site.files.parsedFiles().map((file) => file.path);
  return [...new Set([...inventory.scopes.map(({ file }) => file), ...parsed])];
}

/** Reads all that the window shows, but for the history. A failure is part of the view. */
export async function readView(
  engine: Engine,
  launch: TargetFlags,
  openClient?: string,
): Promise<{ view: View; priced: PricedReading | null; team: OpenTeamBudget | null; watched: Watched }> {
  const { environment } = engine;
  const view: View = {
    serial: 0,
    demo: launch.demo ?? false,
    home: environment.home,
    project: launch.project ?? environment.cwd,
    recentProjects: [],
    clients: [],
    readFiles: [],
    configFiles: [],
    inventory: null,
    error: null,
    chosenCounter: null,
    hasAnthropicKey: Boolean(environment.variables.ANTHROPIC_API_KEY || environment.variables.ANTHROPIC_AUTH_TOKEN),
    connectAtLaunch: false,
    lastChange: null,
    lastUndone: null,
    preferences: NO_PREFERENCES,
    ownBudgets: NO_OWN_BUDGETS,
    ownBudget: null,
    teamBudget: null,
    team: null,
    profiles: [],
    fileErrors: [],
    usage: null,
    otherSignIns: [],
  };
  const watched: Watched = { files: [], journal: signatureOf(engine.journal.file) };
  const [file, signature] = [engine.settings.file, signatureOf(engine.settings.file)];
  let priced: PricedReading | null = null;
  let team: OpenTeamBudget | null = null;
  try {
    await engine.settle();
    const settings = engine.settings.read();
    view.recentProjects = settings.recentProjects.filter((folder) => fs.existsSync(folder));
    view.connectAtLaunch = settings.connectAtLaunch;
    view.project = projectFolder(
      environment,
      view.demo ? undefined : (launch.project ?? openingProject(environment, settings)),
    );
    const site = engine.siteOf(view.project);
    watched.files.push(site.files);
    view.clients = clientChoices(site);
    const target = chooseTarget(engine, { project: view.project, flags: launch, open: { client: openClient } });
    const client = target?.client.id;
    priced = target && (await engine.load(target));
    if (priced) watched.files.push(priced.site.files);
    view.inventory = priced && (await withLastSession(priced));
    view.otherSignIns = otherSignIns(engine, priced?.setup.servers ?? []).map(shownSignIn);
    const budgets = await budgetView(engine, site, priced, launch);
    team = budgets.team;
    Object.assign(view, budgets.shown, { preferences: preferencesIn(settings, view.project) });
    view.ownBudgets = ownBudgetsIn(settings, site);
    view.chosenCounter = target?.counter ?? null;
    const [journal, place] = [engine.journal.readIfSound() ?? NO_CHANGES, { client, project: view.project }];
    const [last, undone] = client ? [nextToUndo(journal, place), nextToRedo(journal, place)] : [];
    view.lastChange = last ? headOf(last) : null;
    view.lastUndone = undone ? headOf(undone) : null;
  } catch (error) {
    priced = null;
    view.inventory = null;
    view.error = sentenceOf(error);
    if (!engine.settings.readIfSound()) watched.damaged = { file, signature };
  }
  view.readFiles = [...new Set(watched.files.flatMap(({ seen }) => [...seen.keys()]))].filter(isFile);
  view.configFiles = priced ? configFilesOf(priced).filter((file) => view.readFiles.includes(file)) : [];
  return { view, priced, team, watched };
}
