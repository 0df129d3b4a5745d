import { expect, test } from 'vitest';
import { NEW_PROJECTS } from './changes/kind.ts';
import { onlyWhereUsed, type ProjectRow } from './projects.ts';

const row = (path: string, isUnused: boolean, followsDefault = false) =>
  ({
    path,
    followsDefault,
    totals: {},
    standings: [{ subject: { kind: 'server', name: 's', enabled: true }, tokens: 1, fixed: null, isUnused }],
  }) as ProjectRow;

const switchedOff = (...rows: ProjectRow[]) =>
  onlyWhereUsed([row(NEW_PROJECTS, false), ...rows]).flatMap(({ project, enabled }) => (enabled ? [] : project));

test('the default stays on while a project that can only follow it may need the server', () => {
  expect(switchedOff(row('/home', false, true), row('/idle', true, true), row('/api', true))).toEqual(['/api']);
  expect(switchedOff(row('/home', true, true), row('/web', false))).toEqual([NEW_PROJECTS, '/home']);
});
