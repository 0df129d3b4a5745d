// Made-up servers, in the size and manner of popular ones.

const FIELDS = {
  id: 'The identifier, as an earlier result gave it.',
  query: 'Words to search for. Put a phrase in quotes, and a minus sign before a word to leave it out.',
  cursor: 'Where to go on from. Pass the cursor of the last page, or leave it out for the first page.',
  limit: 'How many results to return, from 1 to 100. The default is 25.',
  sort: 'The order of the results: by relevance, by the date of creation or by the date of the last change.',
  fields: 'The fields to return, separated by commas. Leave it out to get the usual ones.',
  since: 'Only what has changed after this time, as an ISO 8601 timestamp such as 2025-01-31T09:00:00Z.',
  owner: 'The login of the person or team that it belongs to.',
  labels: 'Labels that it has to carry, separated by commas. Names are not case-sensitive.',
  format: 'Whether to answer in Markdown, which is shorter, or in JSON, which has every field.',
  timeout: 'How long to wait, in milliseconds, before giving up.',
} as const;

interface MadeUp {
  product: string;
  /** How many arguments its smallest tool has. */
  fields: number;
  tools: string;
}

export const SERVERS = {
  wiki: {
    product: 'the wiki',
    fields: 8,
    tools: `search_pages get_page list_pages create_page update_page move_page delete_page list_comments
      create_comment get_table query_table create_table update_table list_users get_user list_templates`,
  },
  tracker: {
    product: 'the issue tracker',
    fields: 4,
    tools: `search_issues get_issue list_issues create_issue update_issue delete_issue list_comments create_comment
      list_pull_requests get_pull_request create_pull_request merge_pull_request list_branches create_branch
      delete_branch list_releases create_release list_labels`,
  },
  browser: {
    product: 'the browser',
    fields: 2,
    tools: `open_page close_page list_pages get_snapshot get_screenshot click_element fill_form press_key
      upload_file run_script list_requests get_console`,
  },
  errors: {
    product: 'the error monitor',
    fields: 5,
    tools: 'search_events get_event list_alerts create_alert update_alert get_trace list_releases get_stack_trace',
  },
  database: {
    product: 'the database',
    fields: 1,
    tools: 'list_schemas list_tables describe_table run_query get_query_plan list_indexes',
  },
} satisfies Record<string, MadeUp>;

const READS = /^(get|list|search|describe|query)_/;

export function toolsOf({ product, fields, tools }: MadeUp): object[] {
  return tools.split(/\s+/).map((name, index) => {
    const properties = Object.entries(FIELDS)
      .slice(0, fields + (index % 4))
      .map(([field, description]) => [field, { type: 'string', description }]);
    const words = name.replaceAll('_', ' ');
    return {
      name,
      description: `Use this to ${words} in ${product}.\nIt acts with your own permissions, and says why if it is refused.`,
      inputSchema: { type: 'object', properties: Object.fromEntries(properties) },
      annotations: { readOnlyHint: READS.test(name), destructiveHint: name.startsWith('delete_') },
    };
  });
}
