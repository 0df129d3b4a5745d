import { relative } from 'node:path';
import { formatList } from '../../../shared/format.ts';
import type { Rule } from '../../../shared/inventory.ts';
import type { Setup } from '../../clients/client.ts';
import { anyToolOf } from '../../clients/ways.ts';
import { keyOf } from '../../files/edits.ts';
import { secretsIn } from '../../secrets.ts';
import type { Snapshot } from '../engine.ts';
import type { Plan } from '../plan.ts';
import type { Drift } from './drift.ts';
import { loosens, unaskedIn } from './drift.ts';
import { exposureIn } from './secrets.ts';
import { teammatesOf } from './teammates.ts';
// The three rules that every plan has to keep, for this person and for whoever pulls its files.

export interface Breach {
  cause: string;
  /** The same in a few words, to follow "it". */
  gist?: string;
  /** What to do where no other scope helps. */
  step: string;
  rule: Rule | null;
}

const BY_HAND = 'Leave this change out, or make it by hand.';

function namesIn(drifts: Drift[], setup: Setup): string {
  const nameOf = ({ tool }: Drift): string =>
    tool.server !== null && tool.name === anyToolOf(tool.server).name
      ? `the tools that ${tool.server} adds later`
      : setup.wireName(tool);
  return formatList([...new Set(drifts.map(nameOf))]);
}

const breach = (found: readonly unknown[], cause: string, step = BY_HAND, rule: Rule | null = null): Breach[] =>
  found.length === 0 ? [] : [{ cause, step, rule }];

function forMe(snapshot: Snapshot, plan: Plan): Breach[] {
  const [before, after] = [snapshot.setup, plan.after.setup];
  const drifts = unaskedIn(snapshot, plan, 'me')(before, after);
  const moved = drifts.filter(({ pattern }) => pattern === undefined);
  const lost = drifts.filter(({ kind }) => kind === 'lost-pattern');
  const named = new Set(
    plan.changes.flatMap((change) =>
      change.kind === 'server' || (change.kind === 'entry' && change.action !== 'change') ? [change.name] : [],
    ),
  );
  const stopped = before.servers.filter(
    ({ name, starts }) => !named.has(name) && after.servers.some((now) => now.name === name && now.starts !== starts),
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

function forTeam(snapshot: Snapshot, plan: Plan): Breach[] {
  const shared = formatList(
    plan.files.filter(({ reachesTeam }) => reachesTeam).map(({ path }) => relative(snapshot.site.project, path)),
  );
  if (shared === '') return [];
  const { newcomer, careful } = teammatesOf(snapshot, plan.files);
  const unasked = unaskedIn(snapshot, plan, 'teammate');
  const fresh = unasked(newcomer.before, newcomer.after);
  const loosened = [...fresh, ...careful.flatMap(({ before, after }) => unasked(before, after))].filter(loosens);
  // The newcomer has no rules, so any that they gain unasked came from this person's files.
  const leaked = fresh.filter((drift) => !loosens(drift));
  const known = new Set(newcomer.before.problems.map(({ file, message }) => keyOf([file, message])));
  const broken = newcomer.after.problems.filter(
    ({ kind, file, message }) => kind !== 'notice' && !known.has(keyOf([file, message])),
  );
  const { setup, inventory } = snapshot;
  const causes = broken.map(({ message }) => message.replace(/\. .*/s, '')).join('; ');
  const { title } = inventory.client;
  const found = [
    loosened.length > 0 && {
      cause: `For a teammate, ${shared} could then switch on ${namesIn(loosened, setup)}, or take away the question before a call.`,
      gist: "could override a teammate's own rules",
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

function exposures({ setup, inventory }: Snapshot, plan: Plan): Breach[] {
  const secrets = [...setup.servers, ...plan.after.setup.servers].flatMap(secretsIn);
  const names = [...inventory.tools.map(({ wireName }) => wireName), ...setup.servers.map(({ name }) => name)];
  const step = `Put the value in a variable and write ${setup.entries.variable('NAME')} in its place, or choose another scope.`;
  return plan.files.flatMap((file) => {
    const cause = exposureIn(file, { secrets, names });
    return cause ? [{ cause, step, rule: null }] : [];
  });
}

/** Goes by the final files alone, whatever change or editor made them. */
export const breachesOf = (snapshot: Snapshot, plan: Plan): Breach[] =>
  plan.files.length === 0 ? [] : [...forMe(snapshot, plan), ...exposures(snapshot, plan), ...forTeam(snapshot, plan)];
