import { formatList } from '../../../shared/inventory/format.ts';
import type { Problem } from '../../../shared/inventory/inventory.ts';
import type { Setup, Site } from '../../clients/kit/client.ts';
import { anyToolOf } from '../../clients/kit/rules/candidates.ts';
import { entryProblems } from './entry-health.ts';
import type { Target } from './target.ts';

const BYTE_ORDER_MARK =
  'This file starts with a byte order mark (BOM), which Tare keeps. This client reads past it, but some programs reject it.';

/** Other clients read these files too, and not all of them are as forgiving. */
function byteOrderMarks({ files }: Site, { problems }: Setup): Problem[] {
  return files
    .parsedFiles()
    .filter(({ path, encoding }) => encoding === 'utf8-bom' && !problems.some(({ file }) => file === path))
    .map(({ path }) => ({ kind: 'notice', file: path, message: BYTE_ORDER_MARK }));
}

function collapsedNames(setup: Setup): Problem[] {
  const started = setup.servers.filter(({ starts }) => starts);
  const spellings = started.map(({ name }) => setup.ruleName(anyToolOf(name)));
  return started.flatMap(({ source }, index): Problem[] => {
    const alike = started.filter((_, other) => spellings[other] === spellings[index]).map(({ name }) => `"${name}"`);
    if (alike.length < 2 || spellings.indexOf(spellings[index] ?? '') !== index) return [];
    const message = `The servers ${formatList(alike)} collapse into one name in this client, so one rule covers a tool of that name in each, and only one of them is sent. Rename one.`;
    return [{ kind: 'notice', file: source.file, message }];
  });
}

const skippedServers = ({ servers }: Setup): Problem[] =>
  servers.flatMap(({ name, source, skipped }): Problem[] =>
    skipped
      ? [{ kind: 'notice', file: source.file, message: `${skipped}: "${name}". Add it under another name.` }]
      : [],
  );

export const tornFile = (file: string): Problem => ({
  kind: 'notice',
  file,
  message:
    'Tare was stopped while changing this file and others, and they have been edited since. This one has the change and the rest do not. Check the switches, and apply it again.',
});

export function unknownVersion({ client, version, silentProgram }: Target): Problem[] {
  const message = `This program did not answer --version, so the version of ${client.title} is unknown. The figures are for ${version}, and another may send much more. Mend the program, or choose the version (--client-version).`;
  return silentProgram ? [{ kind: 'damaged', file: silentProgram, message }] : [];
}

/** What is worth saying about any client's config. */
export const noticesOn = (site: Site, setup: Setup): Problem[] => [
  ...byteOrderMarks(site, setup),
  ...collapsedNames(setup),
  ...skippedServers(setup),
  ...entryProblems(site, setup),
];
