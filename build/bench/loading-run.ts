// Asks for the loading choices as the window does, once it has its first view, and writes down how long they took.
import fs from 'node:fs';
import { currentEnvironment } from '../../electron/base/environment.ts';
import { createSession } from '../../electron/desktop/session/session.ts';
import { emptyDraft } from '../../shared/changes/draft.ts';

const [client, clientVersion, report = ''] = process.argv.slice(2);
const session = createSession(currentEnvironment(), { client, clientVersion }, () => {});
const { inventory } = await session.getView({});
if (!inventory) throw new Error(`${client} has no inventory.`);

const started = performance.now();
const choices = await session.getLoadingChoices({ draft: emptyDraft(inventory) });
const ms = performance.now() - started;
fs.writeFileSync(report, JSON.stringify({ ms, priced: choices.filter(({ after }) => after !== null).length }));
await session.close();
