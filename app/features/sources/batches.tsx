import { Anchor, Badge, Button, Group, Text } from '@mantine/core';
import { IconEraser, IconPencil } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { Link } from 'react-router';
import { send, useWork } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { IconButton } from '~/app/ui/icon-button';
import { counted, formatCount } from '~/engine/model/wording';
import type { JobState } from '~/services/jobs/job';
import { isUnderWay, usePolling } from '../../ui/polling';
import { ErasureDialog } from '../erasure/erasure-dialog';
import { useSession } from '../shell/session';
import { type BatchRow, MoveFile } from './move-file';

interface CheckedRow extends BatchRow {
  errors?: number;
  /** Of the latest job on it. */
  job?: JobState;
}

function ValidationState({ errors, job }: CheckedRow): ReactElement {
  if (job && isUnderWay({ state: job })) return <Badge>Under way</Badge>;
  if (job === 'failed') return <Badge color="red">Stopped</Badge>;
  if (errors === undefined) return <Text c="dimmed">Not validated</Text>;
  return <Badge color={errors ? 'orange' : 'green'}>{errors ? counted(errors, 'error') : 'No errors'}</Badge>;
}

export function Batches({ sourceId, files }: { sourceId: string; files: CheckedRow[] }): ReactElement {
  usePolling(files.some(({ job }) => job && isUnderWay({ state: job })));
  const work = useWork();
  const { actor, can } = useSession();
  const [erased, setErased] = useState<string>();
  const [moved, setMoved] = useState<BatchRow>();
  return (
    <>
      <DataTable
        label="Batches"
        rows={files}
        empty="This source has no files yet."
        columns={[
          {
            title: 'Snapshot time',
            cell: (file) => (
              <Group gap={4} wrap="nowrap">
                {formatTime(file.snapshotTime)}
                {can('data', 'write') && (
                  <IconButton
                    label={`Change the time of ${file.name}`}
                    icon={IconPencil}
                    onClick={() => setMoved(file)}
                  />
                )}
                {actor.isAdmin && (
                  <IconButton
                    label={`Erase the batch of ${formatTime(file.snapshotTime)}`}
                    icon={IconEraser}
                    onClick={() => setErased(file.snapshotTime)}
                  />
                )}
              </Group>
            ),
          },
          {
            title: 'File',
            cell: ({ name, placementId, isExcluded, rejectedRows }) => (
              <Group gap="xs" wrap="nowrap">
                <Anchor
                  component={Link}
                  to={`?file=${placementId}`}
                  preventScrollReset
                  truncate
                  td={isExcluded ? 'line-through' : undefined}
                >
                  {name}
                </Anchor>
                {isExcluded && <Badge color="gray">Excluded</Badge>}
                {rejectedRows > 0 && <Badge color="orange">{counted(rejectedRows, 'rejected row')}</Badge>}
              </Group>
            ),
          },
          {
            title: 'Records',
            isNumber: true,
            cell: ({ rowCount, placementId, name }) =>
              can('data', 'read') ? (
                <Anchor
                  component={Link}
                  to={`/sources/files/${placementId}`}
                  aria-label={`The ${counted(rowCount, 'record')} of ${name}`}
                >
                  {counted(rowCount, 'record')}
                </Anchor>
              ) : (
                formatCount(rowCount)
              ),
          },
          { title: 'Validation', cell: (file) => <ValidationState {...file} /> },
          can('data', 'write') && {
            title: 'Next load',
            isNumber: true,
            cell: ({ placementId, isExcluded }) => (
              <Button
                variant="subtle"
                h={24}
                px={8}
                onClick={() => work.run(() => send('setExcluded', { id: placementId, isExcluded: !isExcluded }))}
              >
                {isExcluded ? 'Include' : 'Exclude'}
              </Button>
            ),
          },
        ]}
      />
      {erased && (
        <ErasureDialog
          title={`Erase the batch of ${formatTime(erased)}?`}
          target={{ kind: 'batch', sourceId, snapshotTime: erased }}
          onClose={() => setErased(undefined)}
        />
      )}
      {moved && <MoveFile file={moved} files={files} onClose={() => setMoved(undefined)} />}
    </>
  );
}
