// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { makeScratch, REFERENCE_SERVERS, type Scratch } from '../../../e2e/support/scratch.ts';
import { PROGRAMS, Workbench } from '../../../e2e/support/workbench.ts';
import type { ServerSpec } from '../../../shared/base/server-spec.ts';
import type { Change } from '../../../shared/changes/change.ts';
import type { Scope } from '../../../shared/inventory/inventory.ts';
import { createSession } from '../../desktop/session/session.ts';
import { describeEntry } from '../read/entries.ts';

let scratch: Scratch;
beforeEach(() => {
  scratch = makeScratch();
});
afterEach(() => scratch.remove());

const stdio = (args: string[], env: [string, string][] = []): ServerSpec => ({
  transport: 'stdio',
  command: 'run',
  args,
  env,
});
const add = (scope: Scope, spec: ServerSpec): Change => ({ kind: 'entry', action: 'add', name: 's', scope, spec });
const remove: Change = { kind: 'entry', action: 'remove', name: 's' };

describe.each(['claude-code', 'opencode-1', 'opencode-2'] as const)('%s', (program) => {
  const open = () => new Workbench(scratch, program, { variables: { KEY: 'from-env' } });
  const serverIn = async (bench: Workbench) => (await bench.load()).setup.servers[0];

  test('an entry is added, moved through every scope and removed, and leaves nothing behind', async () => {
    const [bench, before] = [open(), scratch.snapshot()];
    await bench.apply([add('user', stdio(['a b'], [['API_KEY', '${KEY}']]))]);
    for (const { scope } of (await bench.inventory()).scopes) {
      await bench.trusting();
      expect((await bench.apply([await bench.draftMove('s', scope)])).refusals).toEqual([]);
      expect(await serverIn(bench)).toMatchObject({
        source: { scope },
        shadows: [],
        launch: { args: ['a b'], env: { API_KEY: 'from-env' } },
      });
    }
    await bench.apply([remove]);
    expect(scratch.snapshot()).toEqual(before);
  });

  test('a secret never leaves the engine, survives an edit, and never reaches the team', async () => {
    const bench = open();
    const added = await bench.apply([add('user', stdio(['--token', 'hunter2', '-v'], [['API_KEY', 'swordfish']]))]);
    const shown = describeEntry('s', await bench.load());
    expect(shown).toEqual(stdio(['--token', '••••', '-v'], [['API_KEY', '••••']]));

    const edited = await bench.apply([
      await bench.draftEdit('s', () =>
        stdio(
          ['-q', '--token', '••••'],
          [
            ['API_KEY', '••••'],
            ['MODE', 'x'],
          ],
        ),
      ),
    ]);
    expect((await serverIn(bench))?.launch).toMatchObject({
      args: ['-q', '--token', 'hunter2'],
      env: { API_KEY: 'swordfish', MODE: 'x' },
    });
    const before = scratch.snapshot();
    const moved = await bench.apply([await bench.draftMove('s', 'project')]);
    expect(moved.refusals[0]?.message).toMatch(/--token and API_KEY looks secret.*reaches your team/);
    expect((await bench.apply([await bench.draftEdit('s', () => stdio(['x••••']))])).refusals[0]?.message).toContain(
      'Type the whole value',
    );
    expect(scratch.snapshot()).toEqual(before);
    expect(JSON.stringify([added, edited, moved, await bench.undo()])).not.toMatch(/hunter2|swordfish/);
  });

  test('a name that is taken, or hidden by another file, is refused', async () => {
    const bench = open();
    await bench.apply([add('project', stdio([]))]);
    expect((await bench.apply([add('project', stdio([]))])).refusals[0]?.message).toContain('already has an entry');
    expect((await bench.apply([add('user', stdio([]))])).refusals[0]?.message).toContain(`in ${scratch.project}`);
  });

  test('a server is connected and priced before it is saved', async () => {
    const session = createSession(scratch.environment, PROGRAMS[program], () => {});
    const [command, ...args] = REFERENCE_SERVERS.memory;
    const draft = {
      changes: [add('user', { transport: 'stdio', command, args, env: [] })],
      scope: 'user' as const,
      consents: [],
    };
    const before = scratch.snapshot();
    expect((await session.review({ draft })).entries).toMatchObject([{ share: null }]);
    const review = await session.connectDraft({ draft });
    expect(review.entries).toMatchObject([{ tools: 9, server: { state: 'connected' } }]);
    expect(scratch.snapshot()).toEqual(before);
    await session.apply({ draft, reviewId: review.id });
    expect((await session.getView()).inventory?.tools.filter(({ server }) => server === 's')).toHaveLength(9);
    expect(await session.getHistory()).toMatchObject([{ summary: 'Added the server s' }]);
    await session.close();
  });
});

test('comments and unknown keys stay through a change, and go along with a move', async () => {
  const entry = '{\n      "type": "local", // why\n      "command": ["run"],\n      "timeout": 9\n    }';
  scratch.write('project/opencode.json', `{\n  "mcp": {\n    "s": ${entry}\n  }\n}\n`);
  const bench = await new Workbench(scratch, 'opencode-2').trusting();
  await bench.apply([await bench.draftEdit('s', () => stdio([], [['MODE', 'x']]), 'user')]);
  expect(scratch.read('home/.config/opencode/opencode.json')).toContain(
    entry.replace('9', '9,\n      "environment": {\n        "MODE": "x"\n      }'),
  );
  expect(scratch.read('project/opencode.json')).toBe('{\n  "mcp": {}\n}\n');
});
