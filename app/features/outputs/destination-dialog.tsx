import { Checkbox, SegmentedControl } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { inputsFor, requireValid, ServerFields, storedSecret } from '~/app/ui/server-fields';
import {
  DESTINATION_KINDS,
  type Destination,
  destinationSchema,
  type PostgresDestination,
} from '~/engine/model/destination';
import type { DestinationView } from '~/services/outputs/destinations';

const COMMON = { name: '', host: '', tls: 'verify', isAutomatic: false, locksRecords: false } as const;

const BLANK: Record<Destination['kind'], Destination> = {
  postgres: { ...COMMON, kind: 'postgres', port: 5432, database: '', user: '', schema: 'mapwright' },
  neo4j: { ...COMMON, kind: 'neo4j', port: 7687, database: 'neo4j', user: 'neo4j' },
};

export function DestinationDialog({ onClose, ...props }: { saved?: DestinationView; onClose(): void }): ReactElement {
  const [saved] = useState(props.saved);
  const [destination, setDestination] = useState(saved?.destination ?? BLANK.postgres);
  const [secret, setSecret] = useState('');
  const work = useWork({ inline: true });
  const save = async (): Promise<void> => {
    requireValid(destinationSchema, destination);
    await send('saveDestination', { destination, secret, saved });
    onClose();
  };
  const onChange = (changed: Destination): void => {
    setDestination(changed);
    work.clear();
  };
  const stored = storedSecret(saved?.hasSecret ? saved.destination : undefined, destination);
  const fields = { onChange, secret: { value: secret, stored, onChange: setSecret } };
  const choice = (setting: 'isAutomatic' | 'locksRecords', label: string, description: string): ReactElement => (
    <Checkbox
      label={label}
      description={description}
      checked={destination[setting]}
      onChange={({ target }) => onChange({ ...destination, [setting]: target.checked })}
    />
  );
  return (
    <Confirm
      title={saved ? `Edit ${saved.name}` : 'New destination'}
      action="Save"
      size="lg"
      work={work}
      onConfirm={() => work.run(save)}
      onCancel={onClose}
    >
      {!saved && (
        <SegmentedControl
          aria-label="Kind of destination"
          data={Object.entries(DESTINATION_KINDS).map(([value, label]) => ({ value, label }))}
          value={destination.kind}
          onChange={(kind) => onChange({ ...BLANK[kind as Destination['kind']], name: destination.name })}
        />
      )}
      {inputsFor({ ...fields, value: destination }).text('name', 'Name')}
      <ServerFields {...fields} value={destination} />
      {destination.kind === 'postgres' &&
        inputsFor<PostgresDestination>({ ...fields, value: destination }).text('schema', 'Schema', {
          description: 'It is created if need be, and gets the graph’s tables with their history, and the vault.',
        })}
      {choice('isAutomatic', 'Push each version as it becomes current', 'That includes a rollback.')}
      {choice(
        'locksRecords',
        'Lock the records that it has received',
        'Reprocessing a file then leaves those records as they are.',
      )}
    </Confirm>
  );
}
