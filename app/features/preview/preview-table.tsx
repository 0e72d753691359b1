import { Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { DataTable } from '~/app/ui/data-table';
import type { Preview } from '~/engine/model/preview';
import { formatCount } from '~/engine/model/wording';

type Row = Preview['rows'][number];

function PreviewCell({ row: { cells, unreadable, isKept }, index }: { row: Row; index: number }): ReactElement {
  const text = cells[index];
  if (unreadable[index])
    return (
      <Text span inherit fw={560} c="var(--mantine-color-red-light-color)" title={text ?? ''}>
        Unreadable: {text}
      </Text>
    );
  return (
    <Text
      span
      inherit
      title={text ?? undefined}
      c={text === null || !isKept ? 'dimmed' : undefined}
      fs={text === null ? 'italic' : undefined}
    >
      {text ?? 'unknown'}
    </Text>
  );
}

interface PreviewTableProps extends Pick<Preview, 'titles' | 'rows'> {
  /** Leaves out row numbers and counts. */
  isCompact?: boolean;
  isUnique?: boolean;
}

export function PreviewTable({ titles, rows, isCompact, isUnique }: PreviewTableProps): ReactElement {
  return (
    <DataTable<Row>
      label="Preview"
      rows={rows}
      empty="No record here."
      columns={[
        !isCompact && { title: 'Row', isNumber: true, width: 50, cell: ({ row }) => <Text c="dimmed">{row}</Text> },
        ...titles.map((title, index) => ({
          title: title.replace(/^the /, 'The '),
          cell: (row: Row) => <PreviewCell row={row} index={index} />,
        })),
        !isCompact &&
          rows.some(({ isKept }) => !isKept) && {
            title: 'Filter',
            cell: ({ isKept }) => !isKept && <Text c="dimmed">Excluded</Text>,
          },
        isUnique === true && { title: 'Records', isNumber: true, cell: ({ count }) => formatCount(count) },
      ]}
    />
  );
}
