import { Anchor, Badge, Button, Checkbox, Group, SegmentedControl, Switch, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { MetaFunction } from 'react-router';
import { RECORD_FILTERS } from '~/engine/model/table';
import { counted, formatCount, listed, quoted } from '~/engine/model/wording';
import type { RecordRow } from '~/engine/query/records';
import { type FileRecords, getRecords } from '~/services/records/records';
import type { PageHandle } from '../features/copilot/page-state';
import { ProcessDialog } from '../features/records/process-dialog';
import { describeError, RecordView } from '../features/records/record-view';
import { RunStatus } from '../features/records/run-status';
import { useSession } from '../features/shell/session';
import { pageLoader } from '../server/handlers.server';
import { send, useWork } from '../ui/commands';
import { DataTable } from '../ui/data-table';
import { formatTime, pageTitle } from '../ui/format';
import { QueryPager } from '../ui/list-controls';
import { Page } from '../ui/page';
import { usePageData, useQuery } from '../ui/page-data';
import { isUnderWay } from '../ui/polling';

export { ErrorPage as ErrorBoundary } from '../ui/error-page';

export const handle: PageHandle = { page: 'records' };

export const meta: MetaFunction = () => pageTitle('Records');

export const loader = pageLoader((scope, { params, query, pageNumber }) =>
  getRecords(
    scope,
    params.id ?? '',
    RECORD_FILTERS.find((filter) => filter === query.get('show')) ?? 'all',
    pageNumber(),
  ),
);

/** The others are in a record's own view. */
const LISTED_FIELDS = 12;

function describeFile({ file, importer, transformer }: FileRecords): string {
  const { snapshotTime, table, validation } = file;
  const preparers = [importer, transformer].flatMap((name) => (name ? quoted(name) : []));
  const found = validation?.errors
    ? `${counted(validation.errors, 'error')} in ${counted(validation.records, 'record')}`
    : 'no errors';
  return [
    `${counted(table.rowCount, 'record')} of ${formatTime(snapshotTime)}${preparers.length ? `, prepared with ${listed(preparers)}` : ''}.`,
    validation ? `Validation found ${found}.` : 'Not validated.',
  ].join(' ');
}

export default function Records(): ReactElement {
  const data = usePageData<typeof loader>();
  const { source, file, rows, total, run, locked } = data;
  const { placementId, lockedRows } = file;
  const [query, setQuery] = useQuery();
  const work = useWork();
  const { actor, can } = useSession();
  const canWrite = can('data', 'write');
  const [action, setAction] = useState<'reprocess' | 'transform'>();
  const [openRow, setOpenRow] = useState<number>();
  const opened = rows.find(({ row }) => row === openRow);
  const isBusy = run !== undefined && isUnderWay(run);
  const lockOf = (numbers: number[]): { checked: boolean; disabled: boolean; onChange(): void } => {
    const free = numbers.filter((number) => !rows.some(({ row, isReceived }) => row === number && isReceived));
    const checked = numbers.length > 0 && free.every((row) => lockedRows.includes(row));
    return {
      checked,
      disabled: !canWrite || isBusy || free.length === 0,
      onChange: () => work.run(() => send('lockRecords', { placementId, rows: free, isLocked: !checked })),
    };
  };
  return (
    <Page
      title={file.name}
      parent={{ label: source.name, to: `/sources/${source.id}` }}
      description={describeFile(data)}
      actions={
        canWrite && (
          <>
            <Button
              variant="default"
              disabled={isBusy}
              onClick={() => work.run(() => send('processRecords', { placementId, action: 'validate' }))}
            >
              Validate
            </Button>
            <Button variant="default" disabled={isBusy} onClick={() => setAction('transform')}>
              Run transformer
            </Button>
            <Button variant="default" disabled={isBusy} onClick={() => setAction('reprocess')}>
              Reprocess
            </Button>
          </>
        )
      }
    >
      {run && <RunStatus run={run} />}
      {file.received && (
        <Group justify="space-between">
          <Text>A destination has received and locked {counted(file.received.count, 'record')}.</Text>
          {actor.isAdmin && (
            <Button
              variant="default"
              disabled={isBusy}
              onClick={() => work.run(() => send('releaseReceived', { id: placementId }))}
            >
              Unlock until the next push
            </Button>
          )}
        </Group>
      )}
      <Group justify="space-between">
        <SegmentedControl
          size="xs"
          aria-label="Show"
          data={[
            { value: 'all', label: 'All' },
            { value: 'errors', label: 'With errors' },
            { value: 'locked', label: `Locked (${formatCount(locked)})` },
          ]}
          value={query.get('show') ?? 'all'}
          onChange={(show) => setQuery({ show: show === 'all' ? undefined : show, page: undefined })}
        />
        <Text size="xs" c="dimmed">
          A locked record keeps its processed fields when the file is reprocessed.
        </Text>
      </Group>
      <DataTable<RecordRow>
        label="Records"
        rows={rows}
        empty="No record here."
        columns={[
          {
            title: (
              <Checkbox
                size="xs"
                label="Locked"
                aria-label="Lock the records on this page"
                {...lockOf(rows.map(({ row }) => row))}
              />
            ),
            width: 90,
            cell: ({ row }) => <Checkbox size="xs" aria-label={`Lock row ${row}`} {...lockOf([row])} />,
          },
          {
            title: 'Record',
            width: 80,
            cell: ({ row }) => (
              <Anchor component="button" type="button" onClick={() => setOpenRow(row)}>
                Row {row}
              </Anchor>
            ),
          },
          {
            title: 'Errors',
            cell: ({ failure, errors }) =>
              failure ? (
                <Badge color="red" title={failure}>
                  Rejected
                </Badge>
              ) : (
                errors.length > 0 && (
                  <Badge color="orange" title={errors.map(describeError).join('\n')}>
                    {counted(errors.length, 'error')}
                  </Badge>
                )
              ),
          },
          ...file.table.columns
            .slice(0, LISTED_FIELDS)
            .map(({ name }, index) => ({ title: name, cell: ({ processed }: RecordRow) => processed[index] })),
        ]}
      />
      <QueryPager total={total} />
      {opened && (
        <RecordView
          record={opened}
          file={file}
          lock={<Switch label="Locked" {...lockOf([opened.row])} />}
          onClose={() => setOpenRow(undefined)}
        />
      )}
      {action && (
        <ProcessDialog
          action={action}
          source={source}
          file={file}
          locked={locked}
          onClose={() => setAction(undefined)}
        />
      )}
    </Page>
  );
}
