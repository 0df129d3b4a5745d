import { weighSaved } from '../../../shared/changes/selection.ts';
import { formatList } from '../../../shared/inventory/format.ts';
import type { Environment } from '../../base/environment.ts';
import { usageOf } from '../../engine/read/usage-watch.ts';
import { advise, jointAdvice } from '../../features/budget/advise.ts';
import { trialsOn } from '../../features/budget/trials.ts';
import { cautionJson, totalsJson } from '../../features/report/json.ts';
import { requestSentences } from '../../features/report/request.ts';
import { slimOffers } from '../../features/slim/advice.ts';
import type { ConsentOptions } from '../common/consents.ts';
import { loadPriced, openContext } from '../common/context.ts';
import type { Options } from '../common/options.ts';
import { EXIT, print, printJson, warn } from '../common/output.ts';
import { problemLines } from '../common/problems.ts';
import { evidenceLines, jointLines, pieceLines } from '../lines/advice-lines.ts';
import { paragraph } from '../terminal/prose.ts';
import { draftOf, writeChanges } from './write.ts';

export type AdviseOptions = Options & ConsentOptions & { apply?: boolean; days?: number };

export async function adviseOn(environment: Environment, options: AdviseOptions): Promise<number> {
  const context = await openContext(environment, options);
  const [{ engine, target }, priced] = [context, await loadPriced(context)];
  const { inventory } = priced;
  const [draft, weighing] = [draftOf(priced, [], options), weighSaved(inventory)];
  const history = await usageOf(engine.environment, target, options.days);
  const { offers: slim } = await slimOffers(engine, priced, draft);
  const advice = await advise(engine, priced, draft, { total: 'request', history, slim });
  const trials = await trialsOn(engine, priced, draft, { history });
  const joint = await jointAdvice(trials, advice);
  const writes = options.apply && joint.changes.length > 0;

  const unmeasured = inventory.servers.filter(({ starts, measuredAt }) => starts && measuredAt === null);
  const names = formatList(unmeasured.map(({ name }) => name));
  warn([
    ...(writes ? [] : problemLines(inventory.problems)),
    ...history.warnings,
    ...(names ? [`The tools of ${names} are not known, and get no advice. To measure them: tare list --connect`] : []),
  ]);
  const json = {
    ...cautionJson(inventory, weighing),
    totals: totalsJson(inventory, weighing.totals),
    advice: advice.map(({ action: _action, isUnsure = false, ...piece }) => ({
      ...piece,
      unsure: isUnsure,
      taken: joint.taken.includes(piece.id),
    })),
    saves: joint.saves,
  };
  if (!options.json) {
    const outcome = advice.length === 0 ? 'Nothing stands out.' : 'None of it is safe to write unseen.';
    print([
      ...paragraph(requestSentences(inventory, weighing).join(' ')),
      ...evidenceLines(trials.usage),
      '',
      ...advice.flatMap((piece, at) =>
        pieceLines(piece, at + 1, joint.taken.includes(piece.id), trials.usage, options),
      ),
      ...(writes ? [] : joint.changes.length > 0 ? jointLines(joint, weighing.totals.request, options) : [outcome]),
    ]);
  } else if (!writes) printJson({ client: target.client.id, written: false, ...json });
  if (writes) return writeChanges(context, priced, joint.changes, options, json);
  return inventory.problems.some(({ kind }) => kind === 'broken') ? EXIT.unmeasured : EXIT.done;
}
