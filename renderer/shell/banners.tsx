import type { ReactNode } from 'react';
import { formatPlace, plainText } from '../../shared/inventory/format.ts';
import { ConfigFile } from '../common/config-file.tsx';
import { useShortPath } from '../common/short-paths.ts';
import { Callout } from '../parts/callout.tsx';
import { Button } from '../parts/controls.tsx';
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
  const leave = (
    <Button look="small" onClick={() => moveTo({ demo: false })}>
      Leave the demo
    </Button>
  );
  return (
    <Callout tone="accent" action={leave}>
      <p>This is the demo: real reference servers in a scratch home. Your own files are not touched.</p>
    </Callout>
  );
}
