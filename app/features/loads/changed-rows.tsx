import { Anchor, Loader, Text } from '@mantine/core';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useCommand } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { Pager } from '~/app/ui/list-controls';
import { Problem } from '~/app/ui/messages';
import type { ChangeCounts, ChangedRow, ChangeKind, Stretch } from '~/engine/query/diff';
import { nodeLink } from '../explore/links';

export const CHANGE_NAMES: Record<ChangeKind, string> = {
  added: 'Added',
  changed: 'Changed',
  ended: 'Ended',
  history: 'At other times',
};

/** Shows the values that differ between the row's stretches or, where it has only one side, all that are known. */
function describeSide(
  row: ChangedRow,
  stretches: readonly Stretch[],
  properties: readonly string[],
  showsTimes: boolean,
): ReactNode {
  const all = [...row.before, ...row.after];
  const isOneSided = row.before.length === 0 || row.after.length === 0;
  const lines = stretches.map(({ from, until, cells }) => {
    const values = properties.flatMap((name, index) => {
      const isShown = isOneSided ? cells[index] !== null : all.some((other) => other.cells[index] !== cells[index]);
      return isShown ? [`${name}: ${cells[index] ?? 'unknown'}`] : [];
    });
    const time = `${formatTime(from)}${until ? ` to ${formatTime(until)}` : ''}`;
    return [...(showsTimes || values.length === 0 ? [time] : []), ...values].join(' · ');
  });
  return (
    lines.join('\n') || (
      <Text span c="dimmed">
        not there
      </Text>
    )
  );
}

interface ChangedRowsProps {
  before: number | null;
  after: number;
  table: ChangeCounts;
  change: ChangeKind;
}

export function ChangedRows({ before, after, table, change }: ChangedRowsProps): ReactElement {
  const { kind, name } = table;
  const [page, setPage] = useState(1);
  const { result, problem } = useCommand('versionChanges', { before, after, kind, name, change, page });
  if (!result) return problem ? <Problem message={problem} /> : <Loader size="sm" role="img" aria-label="Comparing" />;
  const side = (row: ChangedRow, stretches: Stretch[]): ReactNode =>
    describeSide(row, stretches, result.properties, change === 'history' || kind === 'events');
  const title = `${name}, ${CHANGE_NAMES[change].toLowerCase()}`;
  return (
    <>
      <DataTable
        label={title}
        rows={result.rows}
        columns={[
          {
            title,
            width: '22%',
            cell: (row) =>
              kind === 'nodes' ? (
                <Anchor
                  component={Link}
                  to={nodeLink(name, row.key, { version: `${row.after.length ? after : before}` })}
                >
                  {row.label}
                </Anchor>
              ) : (
                row.label
              ),
          },
          before !== null && {
            title: `Version ${before}`,
            wraps: true,
            width: '39%',
            cell: (row) => side(row, row.before),
          },
          { title: `Version ${after}`, wraps: true, cell: (row) => side(row, row.after) },
        ]}
      />
      <Pager total={table[change]} page={page} onChange={setPage} />
    </>
  );
}
