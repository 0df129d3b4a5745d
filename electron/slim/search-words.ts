import { lazy } from '../base/collections.ts';
import { partsOf } from './address.ts';
import { singular } from './domains.ts';

/** Fuzzy matching takes memory by the square of a word's length. */
const MAX_WORD = 40;
const FILLERS = new Set(
  (
    'a an the of to in for on and or with by from at as about into if up is are am was be did do does can i my it its ' +
    'this that these what which when where why how'
  ).split(' '),
);

/** Words that people and tools' authors use for the same thing. A word may be in several rows, and `_` joins a phrase. */
const SYNONYMS = [
  'create add new make open file start',
  'get read show see view fetch retrieve display list',
  'search find look locate lookup query filter grep',
  'update edit change modify patch set rename close',
  'delete remove erase drop forget destroy clear',
  'write save store remember record',
  'append add insert',
  'run execute evaluate eval trigger start launch',
  'stop cancel abort kill',
  'move rename',
  'copy duplicate clone fork',
  'upload attach',
  'send post submit',
  'select choose pick',
  'type enter fill input',
  'navigate visit open go browse',
  'link relation connect associate',
  'all every entire everything everyone whole',
  'info metadata detail property stat',
  'directory folder dir',
  'file document doc attachment',
  'user person people member everyone someone identity account who',
  'self me whoami',
  'comment reply note remark thread',
  'issue bug ticket task work_item',
  'pr prs pull_request mr merge_request',
  'repo repository',
  'commit history log',
  'review approve',
  'ci build pipeline workflow check status',
  'sprint iteration milestone',
  'database db table data_source collection',
  'row record entry item',
  'javascript js script',
  'function method symbol code',
  'url website site link address',
  'screenshot image picture photo',
  'dialog popup alert modal',
  'network http request traffic',
  'error failure exception',
  'mail email message',
  'calendar event meeting',
];

/** One form for "create", "creates", "created" and "creating". */
function stemOf(word: string): string {
  const one = singular(word).replace(/(?<=..)ied$/, 'y');
  const stem = one.replace(/(?<=[aeiouy].*)(?<=...)(?:ing|ed)$/, '');
  // A short word keeps its "e", or "note" would be "not".
  if (stem !== one && /^[^aeiou][aeiouy][^aeiouwxy]$/.test(stem)) return `${stem}e`;
  return stem.replace(/(?<=....|[sx])e$/, '').replace(/(?<=..)([bdgmnpt])\1$/, '$1');
}

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
export function termsOf(text: string): string[] {
  // "JavaScript" is typed as one word, and "pageSize" as two.
  const joined = text.match(/\b[A-Z][a-z]+[A-Z][a-z]+\b/g) ?? [];
  return [
    ...partsOf(text.replace(/[\u3040-\u30ff\u4e00-\u9fff]/g, ' $& ')),
    ...joined.map((word) => word.toLowerCase()),
  ]
    .filter((word) => !FILLERS.has(word))
    .map((word) => stemOf(word.slice(0, MAX_WORD)));
}

const rows = lazy(() => SYNONYMS.map((row) => row.split(' ').map((phrase) => termsOf(phrase).join(' '))));

/** Takes and gives terms, or phrases of them with spaces. */
export const synonymsOf = (term: string): string[] =>
  [...new Set(rows().flatMap((row) => (row.includes(term) ? row : [])))].filter((other) => other !== term);
