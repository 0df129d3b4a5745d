// Takes what Gemini CLI ships as items, and its wording around items, out of the measured prompt.

import type { Size } from '../../electron/base/counters/counter.ts';
import { LOADER } from '../../electron/clients/gemini/items/skills.ts';
import { contextBlock, skillInTool, withTypicalProgram } from '../../electron/clients/gemini/items/wording.ts';
import type { Measured } from '../../electron/clients/kit/measured.ts';
import type { Sent } from '../../electron/clients/kit/verify/request.ts';
import { definitionsOf, found, sizeOf, subtract } from './size.ts';

/** The first request with these settings, and these files in Gemini CLI's own folder. */
export type Send = (settings: object, files?: Record<string, string>) => Promise<Sent>;

const SKILL = /^ {2}<skill>\n {4}<name>(.+?)<.*?<\/skill>\n/gms;
const SUBAGENT = /^ {2}<subagent>\n {4}<name>(.+?)<.*?<\/subagent>\n|^- (\w+) -> .*?\n(?=- \w+ -> |\nRemember)/gms;
const OWN = '/scratch/home/.gemini';
const [USER_FILE, MEMORY] = ['GEMINI.md', 'tmp/project/memory/MEMORY.md'];
const TEXT = 'Take notes.';

const entriesIn = ({ text }: Sent, pattern: RegExp): [string, string][] =>
  [...text.matchAll(pattern)].map(([entry, name, plainName]) => [found(name ?? plainName, 'name'), entry]);

const sizesOf = (entries: [string, string][]): Size[] => entries.map(([, entry]) => sizeOf(entry));

export async function withoutItems(measured: Measured, send: Send, proseOf: (sent: Sent) => Size): Promise<Measured> {
  const bare = await send({});
  const lostIn = (sent: Sent): Size => subtract(proseOf(bare), proseOf(sent));
  const [skills, subagents] = [entriesIn(bare, SKILL), entriesIn(bare, SUBAGENT)];
  const unskilled = await send({ skills: { disabled: skills.map(([name]) => name) } });
  const [loader, emptyLoader] = [bare, unskilled].map((sent) => found(definitionsOf(sent).get(LOADER), LOADER));
  const listing = found(
    measured.prompts.find(({ tool }) => tool === 'invoke_agent'),
    'list of subagents',
  );
  const tree = lostIn(await send({ context: { includeDirectoryTree: false } }));
  const treeIsCut = sizeOf(found(/(?<=folders\)\.) .*/.exec(bare.text), 'note on a cut outline')[0]);
  const around = async (...names: string[]): Promise<Size> => {
    const sent = await send({}, Object.fromEntries(names.map((name) => [name, TEXT])));
    return subtract(proseOf(sent), proseOf(bare), ...names.map((name) => sizeOf(contextBlock(`${OWN}/${name}`, TEXT))));
  };
  const texts = {
    ...measured.texts,
    ...Object.fromEntries([
      ...skills.map(([name, entry]) => [`skill:${name}`, sizeOf(withTypicalProgram(entry))]),
      ...subagents.map(([name, entry]) => [`subagent:${name}`, sizeOf(entry)]),
    ]),
    aroundSkills: subtract(lostIn(unskilled), ...sizesOf(skills)),
    aroundSkillNames: subtract(
      found(loader, LOADER),
      found(emptyLoader, LOADER),
      ...skills.flatMap(([name]) => skillInTool(name)).map(sizeOf),
    ),
    aroundSubagents: subtract(listing, ...sizesOf(subagents)),
    aroundTree: subtract(tree, treeIsCut, sizeOf('/scratch/project\n/scratch/project/\n└───.git/...\n')),
    treeIsCut,
    aroundUserFiles: await around(USER_FILE),
    aroundMemory: await around(MEMORY),
    aroundUserFilesAndMemory: await around(USER_FILE, MEMORY),
  };
  return {
    ...measured,
    tools: measured.tools.map((tool) => (tool.name === LOADER ? { ...tool, ...emptyLoader } : tool)),
    prompts: measured.prompts.filter((prompt) => prompt !== listing),
    texts,
    systemPrompt: subtract(measured.systemPrompt, lostIn(unskilled), tree),
  };
}
