// The demo project's own instructions, skills and subagent.

const markdown = (name: string, description: string, body: string): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

const INSTRUCTIONS = `# Working on the shop

This is a small web shop: a TypeScript API in api/, a React storefront in web/, and PostgreSQL behind both.

## Commands

- \`npm run dev\` starts the API and the storefront, and reloads both.
- \`npm test\` runs the unit tests. Run it before you call a change done.
- \`npm run db:reset\` drops the local database and fills it with sample orders.

## Style

Keep money in whole cents, and format it only where it is shown. Keep dates in UTC. A route checks its input with a
schema, and answers a bad one with status 400 and the name of the field. Prefer a plain function to a class.

## Release checklist

1. Check that the main branch is green, and that no migration is waiting for review.
2. Raise the version in package.json, and write the release notes from the merged changes.
3. Deploy to staging. Place one order by card and one by invoice, and refund both.
4. Compare the day's totals in the shop with those of the payment provider's sandbox.
5. Deploy to production outside the evening peak, and run the migrations before the new API takes traffic.
6. Watch the rate of failed checkouts for half an hour. If it doubles, go back to the last release first, and look
   for the cause afterwards.
7. Tag the commit, publish the notes, and tell the support team what customers will notice.
`;

const SKILLS: [folder: string, name: string, description: string, body: string][] = [
  [
    '.claude',
    'release-notes',
    'Drafts release notes from the changes merged since the last tag. Use it when a release is being prepared, or when somebody asks what has changed for customers.',
    'List the commits since the last tag. Leave out what no customer would notice. Group the rest under Added, Changed and Fixed.',
  ],
  [
    '.claude',
    'db-migration',
    'Writes a schema migration with its way back, and tries both on the local database. Use it whenever a table, a column or an index has to change.',
    'Add a numbered file to api/migrations. Never rename a column in one step: add the new one, copy, and drop the old one a release later.',
  ],
  [
    '.agents',
    'product-copy',
    "Writes a product's title and description in the shop's tone. Use it when a product is added, or when its text is to be shortened or translated.",
    'Say what the thing is in the first five words. Give its size and material. Promise nothing that the data sheet does not.',
  ],
];

/** By their path in the project. Each client lists those that it would read. */
export const DEMO_ITEMS: Record<string, string> = {
  'AGENTS.md': INSTRUCTIONS,
  ...Object.fromEntries(
    SKILLS.map(([folder, name, description, body]) => [
      `${folder}/skills/${name}/SKILL.md`,
      markdown(name, description, body),
    ]),
  ),
  '.claude/agents/checkout-reviewer.md': markdown(
    'checkout-reviewer',
    'Reviews a change to the basket, the checkout or refunds for mistakes in rounding, tax and stock. Use it before such a change is merged.',
    'Follow one order through the changed code, from the basket to the refund. Report each place where a cent or an item could get lost.',
  ),
};
