import { Anchor, Button, Group, Text, UnstyledButton } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconDownload } from '@tabler/icons-react';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router';
import { DataTable } from '~/app/ui/data-table';
import { QueryPager } from '~/app/ui/list-controls';
import { useQuery } from '~/app/ui/page-data';
import type { TableKind } from '~/engine/model/version';
import { counted } from '~/engine/model/wording';
import type { Listed, ListedColumn, ListedRow } from '~/engine/query/listing';
import { useApiLink } from '../shell/api-link';
import { Filters } from './filters';
import { listingIn, nodeLink } from './links';
import { useVantage } from './vantage';

/** A click sorts up, a second down, and a third not at all. */
function SortButton({ name, type }: ListedColumn): ReactElement {
  const [query, setQuery] = useQuery();
  const [isSorted, isDown] = [query.get('sort') === name, query.has('down')];
  const Arrow = isDown ? IconArrowDown : IconArrowUp;
  return (
    <UnstyledButton
      fz="inherit"
      fw="inherit"
      onClick={() =>
        setQuery({
          sort: isSorted && isDown ? undefined : name,
          down: isSorted && !isDown ? '1' : undefined,
          page: undefined,
        })
      }
    >
      {name}{' '}
      <Text span inherit fw={400}>
        {type}
      </Text>
      {isSorted && (
        <Arrow
          size={12}
          role="img"
          aria-label={isDown ? 'sorted down' : 'sorted up'}
          style={{ marginInlineStart: 3, verticalAlign: -2 }}
        />
      )}
    </UnstyledButton>
  );
}

export function TypeTable({
  kind,
  name,
  columns,
  entities,
  naming,
  rows,
  total,
}: Listed & { kind: TableKind; name: string }): ReactElement {
  const vantage = useVantage();
  const [query] = useQuery();
  const linked = ({ ends }: ListedRow, end: number, text: ReactNode): ReactElement => (
    <Anchor component={Link} to={nodeLink(entities[end] ?? '', ends[end] ?? [], vantage)} fw={560}>
      {text}
    </Anchor>
  );
  const namingColumn = columns[naming ?? -1];
  const download = useApiLink()('/graph/rows.csv', { ...listingIn(query), kind, name });
  return (
    <>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <Filters key={`${kind} ${name}`} columns={columns} />
        <Text c="dimmed" lh="32px" role="status">
          {counted(total, 'row')}
        </Text>
        <Button component="a" href={download} download variant="default" leftSection={<IconDownload size={14} />}>
          Export CSV
        </Button>
      </Group>
      <DataTable<ListedRow>
        label={name}
        rows={rows}
        empty={`No ${name} matches${vantage.asOf ? ' on that day' : ''}.`}
        columns={[
          kind === 'nodes' && {
            title: namingColumn ? <SortButton {...namingColumn} /> : name,
            cell: (row) => linked(row, 0, naming === undefined ? row.label : (row.cells[naming] ?? <i>unknown</i>)),
          },
          ...columns.map(
            (column, index) =>
              index !== naming && {
                title: <SortButton {...column} />,
                isNumber: column.type === 'number',
                cell: (row: ListedRow) =>
                  column.end === undefined ? row.cells[index] : linked(row, column.end, row.cells[index]),
              },
          ),
        ]}
      />
      <QueryPager total={total} />
    </>
  );
}
