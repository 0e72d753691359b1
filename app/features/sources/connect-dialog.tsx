import { Autocomplete, SegmentedControl } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { useNavigate } from 'react-router';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { type Connection, connectionSchema } from '~/engine/model/connection';
import { LIMITS } from '~/engine/model/limits';
import { requireValid, storedSecret } from '../../ui/server-fields';
import { ApiFields, DatabaseFields } from './connection-fields';

const BLANK: Record<Connection['kind'], Connection> = {
  api: {
    kind: 'api',
    url: '',
    credentials: 'none',
    credentialName: '',
    paging: 'link',
    pagingParameter: '',
    pagingPath: '',
    firstPage: 1,
    checksTotal: true,
    recordsPath: '',
    timestampField: '',
    sinceQuery: '',
    dropPrefix: '',
    dropPath: false,
  },
  postgres: {
    kind: 'postgres',
    host: '',
    port: 5432,
    database: '',
    user: '',
    tls: 'verify',
    reads: 'table',
    text: '',
    timestampField: '',
  },
};

interface ConnectDialogProps {
  saved?: { id: string; name: string; connection: Connection; hasSecret: boolean };
  /** The sources that have no connection yet. */
  sourceNames?: string[];
  onClose(): void;
}

export function ConnectDialog({ onClose, sourceNames = [], ...props }: ConnectDialogProps): ReactElement {
  const [saved] = useState(props.saved);
  const [name, setName] = useState(saved?.name ?? '');
  const [connection, setConnection] = useState(saved?.connection ?? BLANK.api);
  const [typed, setTyped] = useState('');
  const work = useWork({ inline: true });
  const navigate = useNavigate();
  const save = (): unknown =>
    work.run(async () => {
      requireValid(connectionSchema, connection);
      const id = await send('saveConnection', { name, connection, secret: typed, saved });
      onClose();
      if (!saved) navigate(`/sources/${id}?view=connections`);
    });
  const stored = storedSecret(saved?.hasSecret ? saved.connection : undefined, connection);
  const fields = {
    onChange(changed: Connection): void {
      setConnection(changed);
      work.clear();
    },
    secret: { value: typed, stored, onChange: setTyped },
  };
  return (
    <Confirm
      title={saved ? `The connection of ${saved.name}` : 'Connect a source'}
      action="Save and pull"
      size="lg"
      work={work}
      onConfirm={save}
      onCancel={onClose}
    >
      {!saved && (
        <>
          <SegmentedControl
            aria-label="Kind of source"
            data={[
              { value: 'api', label: 'JSON API' },
              { value: 'postgres', label: 'PostgreSQL' },
            ]}
            value={connection.kind}
            onChange={(kind) => setConnection(BLANK[kind as Connection['kind']])}
          />
          <Autocomplete
            label="Source name"
            description={sourceNames.includes(name.trim()) && 'That source exists. Pulls are added to it as batches.'}
            inputWrapperOrder={['label', 'input', 'description']}
            maxLength={LIMITS.nameLength}
            data={sourceNames}
            value={name}
            onChange={setName}
          />
        </>
      )}
      {connection.kind === 'api' ? (
        <ApiFields {...fields} value={connection} />
      ) : (
        <DatabaseFields {...fields} value={connection} />
      )}
    </Confirm>
  );
}
