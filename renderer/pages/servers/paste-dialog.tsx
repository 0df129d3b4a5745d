import { type ReactNode, useMemo, useState } from 'react';
import { secretsUnder } from '../../../shared/base/secrets.ts';
import { formatList, plainLine, plural } from '../../../shared/inventory/format.ts';
import { parseSnippet } from '../../../shared/snippets/snippet.ts';
import { Modal } from '../../common/modal.tsx';
import { addServers } from '../../state/entries.ts';
import { closeDialog } from '../../state/store.ts';
import { secretsInSpec } from './mask-typed.ts';
import { Veiled } from './veiled.tsx';

const EXAMPLE = `{
  "mcpServers": {
    "memory": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"] }
  }
}`;

export function PasteDialog(): ReactNode {
  const [text, setText] = useState('');
  const snippet = useMemo(() => (text.trim() === '' ? null : parseSnippet(text)), [text]);
  const servers = snippet && 'servers' in snippet ? snippet.servers : [];
  const error = snippet && 'error' in snippet ? snippet.error : null;
  const names = formatList(servers.map(({ name }) => plainLine(name) || 'one with no name yet'));
  return (
    <Modal
      wide
      guarded
      title="Paste from a README"
      description={
        <>
          Any client's JSON or TOML, an <code>mcp add</code> line, or the server's own command. Tare only reads it, and
          runs nothing.
        </>
      }
      onClose={closeDialog}
      confirm={{ label: 'Continue', disabled: servers.length === 0, onClick: () => addServers(servers) }}
    >
      <Veiled
        as="textarea"
        text={text}
        known={servers.flatMap(({ spec, settings }) => [
          ...secretsInSpec(spec),
          ...secretsUnder('clientSecret', settings?.clientSecret ?? ''),
        ])}
        className="field mono snippet"
        aria-label="Snippet"
        aria-invalid={error !== null}
        placeholder={EXAMPLE}
        spellCheck={false}
        onChange={setText}
      />
      <p className={error ? 'snippet-status danger' : 'snippet-status muted'} role="status">
        {error ??
          (snippet
            ? `Found ${plural(servers.length, 'server')}: ${names}.`
            : 'Prose, comments and code fences may stay.')}
      </p>
    </Modal>
  );
}
