// The three rules that every plan has to keep, for this person and for whoever pulls its files.
import { relative } from 'node:path';
import type { Offer } from '../../../shared/changes/draft.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Rule } from '../../../shared/inventory/inventory.ts';
import type { Setup } from '../../clients/kit/client.ts';
import { keyOf } from '../../files/edits/edits.ts';
import type { PlannedFile } from '../../files/planned-file.ts';
import { secretsIn } from '../../mcp/protocol/launch-secrets.ts';
import type { PricedReading, Reading } from '../read/engine.ts';
import { type Drift, driftsIn, type Intent, isFuture, looseningsIn, loosens, toolsAtStake } from './drift.ts';
import { exposureIn } from './secrets.ts';
import { type Teammate, teammatesOf } from './teammates.ts';

export interface Breach {
  cause: string;
  /** The same in a few words, to follow "it". */
  gist?: string;
  /** What to do where no other scope helps. */
  step: string;
  rule: Rule | null;
  /** What the person can agree to, so that it passes. */
  offers?: Offer[];
}

/** The files that would be written, and how they read back. */
export interface Outcome {
  files: PlannedFile[];
  after: Reading;
}

const BY_HAND = 'Leave this change out, or make it by hand.';

function namesIn(drifts: Drift[], setup: Setup): string {
  const nameOf = ({ tool }: Drift): string =>
    isFuture(tool) ? `the tools that ${tool.server} adds later` : setup.wireName(tool);
  return formatList([...new Set(drifts.map(nameOf))]);
}

const breach = (found: readonly unknown[], cause: string, step = BY_HAND, rule: Rule | null = null): Breach[] =>
  found.length === 0 ? [] : [{ cause, step, rule }];

function forMe(priced: PricedReading, plan: Outcome, intent: Intent): Breach[] {
  const [before, after] = [priced.setup, plan.after.setup];
  const drifts = driftsIn(toolsAtStake(priced, after), before, after).filter((drift) => !intent.allows(drift, 'me'));
  const moved = drifts.filter(({ pattern }) => pattern === undefined);
  const lost = drifts.filter(({ kind }) => kind === 'lost-pattern');
  const stopped = before.servers.filter(
    ({ name, starts }) =>
      !intent.servers.has(name) && after.servers.some((now) => now.name === name && now.starts !== starts),
  );
  // An administrator's list may know a server by its command, which an edit or the gateway changes.
  const barred = after.servers.flatMap(({ name, offBy }) =>
    offBy?.scope === 'managed' && stopped.some((server) => server.name === name) ? [{ name, rule: offBy }] : [],
  );
  const others = stopped.filter(({ name }) => !barred.some((server) => server.name === name));
  const hit = [namesIn(moved, before), ...others.map(({ name }) => `the server ${name}`)].filter(Boolean);
  const [first] = moved;
  const rule = first ? (after.verdict(first.tool).offBy ?? before.verdict(first.tool).offBy) : null;
  const through = rule ? `, through ${rule.text} in ${rule.file}` : '';
  const isSound = (file: string): boolean =>
    before.problems.every((problem) => problem.file !== file || problem.kind === 'notice');
  return [
    ...barred.map(({ name, rule: bar }) => ({
      cause: `The server ${name} would no longer start: ${bar.text} in ${bar.file} is in the way.`,
      step: 'That file is managed: ask whoever administers this machine.',
      rule: bar,
    })),
    ...breach(
      hit,
      `This would also change ${formatList(hit)}${through}.`,
      'Switch those too, or give the servers names that differ more.',
      rule,
    ),
    ...breach(
      lost,
      `This would lift the rule for ${formatList(lost.map(({ pattern }) => `"${pattern}"`))} of ${namesIn(lost, before)}.`,
    ),
    ...after.problems
      .filter(({ file, kind }) => kind !== 'notice' && isSound(file))
      .map(({ file, message }) => ({ cause: `This would break ${file}: ${message}`, step: '', rule: null })),
  ];
}

function forTeam(priced: PricedReading, plan: Outcome, intent: Intent): Breach[] {
  const shared = formatList(
    plan.files.filter(({ reachesTeam }) => reachesTeam).map(({ path }) => relative(priced.site.project, path)),
  );
  if (shared === '') return [];
  const { newcomer, careful } = teammatesOf(priced, plan.files);
  const tools = toolsAtStake(priced, plan.after.setup);
  const unasked = (drifts: Drift[]): Drift[] => drifts.filter((drift) => !intent.allows(drift, 'teammate'));
  const fresh = unasked(driftsIn(tools, newcomer.before, newcomer.after));
  const loosenedFor = (teammate: Teammate): Drift[] =>
    teammate === newcomer ? fresh.filter(loosens) : unasked(looseningsIn(tools, teammate.before, teammate.after));
  const overridden = [newcomer, ...careful]
    .filter(({ offer }) => !offer?.consents.every((consent) => intent.consents.includes(consent)))
    .map((teammate) => ({ ...teammate, drifts: loosenedFor(teammate) }))
    .filter(({ drifts }) => drifts.length > 0);
  const loosened = overridden.flatMap(({ drifts }) => drifts);
  // The newcomer has no rules, so any that they gain unasked came from this person's files.
  const leaked = fresh.filter((drift) => !loosens(drift));
  const known = new Set(newcomer.before.problems.map(({ file, message }) => keyOf([file, message])));
  const broken = newcomer.after.problems.filter(
    ({ kind, file, message }) => kind !== 'notice' && !known.has(keyOf([file, message])),
  );
  const { setup, inventory } = priced;
  const causes = broken.map(({ message }) => message.replace(/\. .*/s, '')).join('; ');
  const { title } = inventory.client;
  const found = [
    loosened.length > 0 && {
      cause: `For a teammate, ${shared} could then switch on ${namesIn(loosened, setup)}, or take away the question before a call.`,
      gist: "could override a teammate's own rules",
      offers: overridden.every(({ offer }) => offer)
        ? [...new Set(overridden.flatMap(({ offer }) => offer ?? []))]
        : [],
    },
    leaked.length > 0 && {
      cause: `${shared} reaches your team, and would get your own rules for ${namesIn(leaked, setup)}.`,
      gist: 'would take your own rules along',
    },
    broken.length > 0 && {
      cause: `${shared} would break ${title} for a teammate who lacks your own files and servers. ${causes}.`,
      gist: `would break ${title} for a teammate who lacks your own servers`,
    },
  ];
  return found.flatMap((one) => (one ? [{ ...one, step: BY_HAND, rule: null }] : []));
}

export function exposuresOf({ setup, inventory }: PricedReading, plan: Outcome): Breach[] {
  const secrets = [...setup.servers, ...plan.after.setup.servers].flatMap(secretsIn);
  const names = [...inventory.tools.map(({ wireName }) => wireName), ...setup.servers.map(({ name }) => name)];
  const step = `Put the value in a variable and write ${setup.entries.variable('NAME')} in its place, or choose another scope.`;
  return plan.files.flatMap((file) => {
    const cause = exposureIn(file, { secrets, names });
    return cause ? [{ cause, step, rule: null }] : [];
  });
}

/** Goes by the final files alone, whatever change or editor made them. */
export const breachesOf = (priced: PricedReading, plan: Outcome, intent: Intent): Breach[] =>
  plan.files.length === 0 ? [] : [...forMe(priced, plan, intent), ...forTeam(priced, plan, intent)];
