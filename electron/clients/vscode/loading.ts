import type { Description } from '../kit/documented/description.ts';

export const MODELS = ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-4-5', 'gpt-5.5', 'gpt-4.1'];

const WITH_SEARCH = /^(?:claude|gpt-5[.-][45]$|gpt-5[.-]6)/;
/** Haiku, and all before 4.5. */
const CLAUDE_WITHOUT = /^claude-(?:haiku|instant|[1-3]|(?:opus|sonnet)-4(?:$|[.-][0-2]))/;

export const loading: Description['loading'] = (model) => {
  const name = model?.toLowerCase().replace(/^.*\//, '') ?? '';
  if (WITH_SEARCH.test(name) && !CLAUDE_WITHOUT.test(name)) {
    return {
      loading: 'names',
      loadingNote: "With this model VS Code sends MCP tools' names, and loads a definition when it is searched for.",
    };
  }
  const loadingNote =
    model === null
      ? 'Counted as if VS Code sent every definition every time. With recent Claude and GPT models it sends only names, so choose your model.'
      : 'Counted as if VS Code sent every definition every time. With virtual tools on, it sends fewer.';
  return { loading: 'eager', loadingNote };
};
