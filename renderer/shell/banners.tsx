import type { ReactNode } from 'react';
import { formatPlace, plainText } from '../../shared/inventory/format.ts';
import { ConfigFile } from '../common/config-file.tsx';
import { useShortPath } from '../common/short-paths.ts';
import { Callout } from '../parts/callout.tsx';
import { useInventory } from '../state/drafted-context.tsx';
import { moveTo } from '../state/engine.ts';

const TONES = { broken: 'danger', ignored: 'warning', damaged: 'warning', notice: 'accent' } as const;

export function Problems(): ReactNode {
  const { problems } = useInventory();
  const shortPath = useShortPath();
  return problems.map((problem) => (
    <Callout key={`${formatPlace(problem)} ${problem.message}`} tone={TONES[problem.kind]}>
      <b>
        <ConfigFile file={problem.file}>{formatPlace({ ...problem, file: shortPath(problem.file) })}</ConfigFile>
      </b>
      <p>{plainText(problem.message)}</p>
    </Callout>
  ));
}

export function DemoBanner(): ReactNode {
  return (
    <Callout tone="accent" action={{ label: 'Leave the demo', onClick: () => moveTo({ demo: false }) }}>
      This is the demo: real reference servers in a scratch home. Your own files are not touched.
    </Callout>
  );
}
