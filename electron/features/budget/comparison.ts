// The project's figures beside those that it had at a revision.
import fs from 'node:fs';
import path from 'node:path';
import type { TotalName } from '../../../shared/budget/budget.ts';
import { type Difference, differencesOf } from '../../../shared/budget/differences.ts';
import { serverIn } from '../../../shared/changes/kind.ts';
import { selectionOf, weighSaved } from '../../../shared/changes/selection.ts';
import { formatPlace } from '../../../shared/inventory/format.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import { type Totals, weigh } from '../../../shared/totals/totals.ts';
import { TareError } from '../../base/errors.ts';
import type { Site } from '../../clients/kit/client.ts';
import { isWithin } from '../../clients/kit/config/folders.ts';
import type { Engine } from '../../engine/read/engine.ts';
import {
  noTeamFile,
  readTeamFile,
  type ServerSnapshot,
  type TeamFile,
  teamClientOf,
} from '../../engine/stores/team-file.ts';
import { keyOf } from '../../files/edits/edits.ts';
import { Revision } from '../../files/revision/revision.ts';
import type { Launch } from '../../mcp/protocol/listing.ts';
import { type ChangedTerm, changedTerms } from './changed-terms.ts';
import { type Figures, measure } from './measurement.ts';
import { gitAt } from './repository.ts';

export interface Base {
  /** As it was given. */
  name: string;
  project: string;
  revision: Revision;
}

export interface Compared {
  base: Figures;
  head: Figures;
  /** The revision's. They leave out each server that has no figures there. */
  totals: Totals;
  differences: Difference[];
  /** Servers that are on and have no figures on either side, so that they may have changed too. */
  unknownOnBoth: string[];
  /** Servers whose figures are older than a change to a file that their entry names. */
  outdated: string[];
  /** Whether some of the revision could not be read. */
  isPartial: boolean;
}

export interface Comparison {
  name: string;
  commit: string;
  /** In the order in which they were given. */
  clients: Compared[];
  /** Null where the revision's `.tare.json` is broken. */
  terms: ChangedTerm[] | null;
  /** Those that only the revision has, in sentences. */
  problems: string[];
  /** The project's files that count and that git does not track, by their paths from the project. */
  untracked: string[];
}

export function openBase(site: Site, name: string): Base {
  const git = gitAt(site);
  return { name, project: site.project, revision: new Revision(git, git.commitOf(name)) };
}

/** A broken one stops nothing, since the pull request that mends it has to be able to pass. */
function earlierTeamFile(site: Site): { file: TeamFile; fault?: string } {
  const none = noTeamFile(site);
  // Git's own failures come from here, and do stop it.
  site.files.text(none.file);
  try {
    return { file: readTeamFile(site) };
  } catch (error) {
    if (!(error instanceof TareError)) throw error;
    return { file: none, fault: error.message.replace(/ Mend that, and try again\.$/, '') };
  }
}

type Snapshots = Record<'earlier' | 'now', readonly ServerSnapshot[]>;

/** Of the files that an entry names, those that differ from the revision's. */
function changedFiles(launch: Launch, revision: Revision): string[] {
  if (launch.transport !== 'stdio') return [];
  const files = [launch.command, ...launch.args].map((word) => path.resolve(launch.cwd, word));
  return files.filter((file) => revision.differsAt(file));
}

/** The servers of which this machine's figures, taken with today's files, say nothing about the revision. */
function changedServers({ writable }: Figures, revision: Revision, snapshots: Snapshots): Set<string> {
  const changed = writable.setup.servers.filter(({ name, launch }) => {
    const [then, now] = [snapshots.earlier, snapshots.now]
      .map((all) => all.find((counts) => counts.name === name))
      .map((counts) => counts && keyOf([counts.basis, counts.tools, counts.texts]));
    return (then !== undefined && then !== now) || changedFiles(launch, revision).length > 0;
  });
  return new Set(changed.map(({ name }) => name));
}

function outdatedServers(
  { inventory, writable }: Figures,
  revision: Revision,
  earlier: readonly ServerSnapshot[],
): string[] {
  const outdated = writable.setup.servers.filter(({ name, launch }) => {
    const { starts, measuredAt = null, fromSnapshot } = serverIn(inventory, name) ?? {};
    if (!starts || measuredAt === null) return false;
    // A checkout dates every file anew, so a snapshot goes by whether it was renewed.
    const isOlderThan = (file: string): boolean =>
      fromSnapshot
        ? earlier.some((counts) => counts.name === name && Date.parse(counts.measuredAt) === measuredAt)
        : measuredAt < (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
    return changedFiles(launch, revision).some(isOlderThan);
  });
  return outdated.map(({ name }) => name);
}

/** The inventory may have today's figures for a server, which would pass for the revision's. */
function knownTotals({ inventory, unmeasured }: Figures): Totals {
  if (unmeasured.length === 0) return weighSaved(inventory).totals;
  const selection = selectionOf(inventory);
  const servers = new Set([...selection.servers].filter((name) => !unmeasured.some((server) => server.name === name)));
  return { ...weigh(inventory, { ...selection, servers }).totals, unknown: unmeasured.length };
}

function compared(
  base: Figures,
  head: Figures,
  revision: Revision,
  earlier: readonly ServerSnapshot[],
  { files, environment }: Site,
): Compared {
  const { unread } = revision;
  const isUnread = (file: string): boolean =>
    [...unread.keys()].some((place) => isWithin(place, files.realPathOf(file), environment.platform));
  const differences = differencesOf({ ...base, isUnread }, head);
  const unknownOnBoth = head.unmeasured
    .map(({ name }) => name)
    .filter((name) => base.unmeasured.some((server) => server.name === name));
  const outdated = outdatedServers(head, revision, earlier);
  return { base, head, totals: knownTotals(base), differences, unknownOnBoth, outdated, isPartial: unread.size > 0 };
}

/** Null where something that the total counts is unknown, and may have changed. */
export function growthOf(compared: Compared, total: TotalName): number | null {
  const { base, head, totals, differences, unknownOnBoth, outdated, isPartial } = compared;
  const isWhole = total === 'request';
  const isUnknown = ({ kind, by }: Difference): boolean => !by && (isWhole || kind === 'server' || kind === 'tool');
  const hidesItems = [base, head].some(
    ({ inventory }) => inventory.unverified || inventory.problems.some((one) => one.hidesItems),
  );
  const mayHaveChanged = isPartial || unknownOnBoth.length > 0 || outdated.length > 0;
  if (mayHaveChanged || differences.some(isUnknown) || (isWhole && hidesItems)) return null;
  return weighSaved(head.inventory).totals[total] - totals[total];
}

function problemsOnlyIn({ base, head }: Compared): string[] {
  const sentenceOf = (problem: Problem): string => `${formatPlace(problem)}: ${problem.message}`;
  const present = head.inventory.problems.map(sentenceOf);
  const [then, now] = [base.inventory.counter.id, head.inventory.counter.id];
  return [
    ...base.inventory.problems.map(sentenceOf).filter((sentence) => !present.includes(sentence)),
    ...(then === now ? [] : [`Its model is counted with ${then}, and today's with ${now}, which moves every figure.`]),
  ];
}

const projectFilesOf = ({ inventory: { servers, items } }: Figures): string[] =>
  [...servers, ...items].flatMap(({ source, enabled }) =>
    enabled && source?.scope === 'project' ? [source.file] : [],
  );

/** It starts nothing. Both sides have today's client, picks and scopes, so that only the files differ. */
export async function compareWith(
  engine: Engine,
  { name, project, revision }: Base,
  heads: readonly Figures[],
  maxAgeHours?: number,
): Promise<Comparison> {
  const today = engine.siteOf(project);
  const site = { ...today, files: today.files.on(revision) };
  const [{ file, fault }, current] = [earlierTeamFile(site), readTeamFile(today)];
  const clients: Compared[] = [];
  for (const head of heads) {
    const { target, scopes, writable } = head;
    const { snapshot: committed = [], seen } = teamClientOf(file, target.client.id) ?? {};
    const snapshots = { earlier: committed, now: teamClientOf(current, target.client.id)?.snapshot ?? [] };
    const committedOnly = changedServers(head, revision, snapshots);
    // Nothing is planned on a revision, so it needs no reading of every scope.
    const options = { files: site.files.again(), maxAgeHours, committedOnly, open: scopes && writable };
    const base = await measure(engine, { target, scopes, committed, seen }, options);
    clients.push(compared(base, head, revision, committed, site));
  }
  const problems = [
    ...(fault ? [fault] : []),
    ...clients.flatMap(problemsOnlyIn),
    ...[...revision.unread].map(([place, cause]) => `${place} is unknown, as ${cause}.`),
  ];
  const terms = fault || revision.unread.has(file.file) ? null : changedTerms(file, current);
  const untracked = [...new Set(heads.flatMap(projectFilesOf))]
    .filter((own) => revision.isUntracked(own))
    .map((own) => path.relative(project, own));
  return { name, commit: revision.commit, clients, terms, problems: [...new Set(problems)], untracked };
}
