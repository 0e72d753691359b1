import { Anchor, Loader, NativeSelect, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { useCommand } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { Problem } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { formatCount } from '~/engine/model/wording';
import type { ChangeCounts, ChangeKind } from '~/engine/query/diff';
import { CHANGE_NAMES, ChangedRows } from './changed-rows';

const KIND_NAMES = { nodes: 'entity', edges: 'relationship', events: 'event' };

function Comparison({ before, after }: { before: number | null; after: number }): ReactElement {
  const { result: tables, problem } = useCommand('compareVersions', { before, after });
  const [chosen, setChosen] = useState<{ table: ChangeCounts; change: ChangeKind }>();
  if (!tables) return problem ? <Problem message={problem} /> : <Loader size="sm" role="img" aria-label="Comparing" />;
  const kinds = Object.keys(CHANGE_NAMES) as ChangeKind[];
  // What a person must see first is what goes.
  const shown =
    chosen ??
    (['ended', 'changed', 'added', 'history'] as const).flatMap((change) =>
      tables.filter((table) => table[change]).map((table) => ({ table, change })),
    )[0];
  return (
    <>
      <DataTable
        label="Changes by type"
        rows={tables}
        empty="The two graphs are the same."
        columns={[
          {
            title: 'Type',
            cell: ({ name, kind }) => (
              <>
                {name}{' '}
                <Text span size="xs" c="dimmed">
                  {KIND_NAMES[kind]}
                </Text>
              </>
            ),
          },
          ...kinds.map((change) => ({
            title: CHANGE_NAMES[change],
            isNumber: true,
            cell: (table: ChangeCounts) =>
              table[change] > 0 && (
                <Anchor
                  component="button"
                  type="button"
                  aria-label={`${table.name}, ${CHANGE_NAMES[change].toLowerCase()}: ${table[change]}`}
                  aria-pressed={table === shown?.table && change === shown.change}
                  fw={table === shown?.table && change === shown.change ? 700 : undefined}
                  onClick={() => setChosen({ table, change })}
                >
                  {formatCount(table[change])}
                </Anchor>
              ),
          })),
        ]}
      />
      {shown && (
        <ChangedRows
          key={`${shown.table.kind} ${shown.table.name} ${shown.change}`}
          before={before}
          after={after}
          {...shown}
        />
      )}
    </>
  );
}

interface ChangesProps {
  number: number;
  baseNumber: number | null;
  comparable: number[];
}

export function Changes({ number, baseNumber, comparable }: ChangesProps): ReactElement | null {
  const others = comparable.filter((other) => other !== number);
  const [chosen, setChosen] = useState<number>();
  const before =
    chosen ?? others.find((other) => other === baseNumber) ?? others.find((other) => other < number) ?? null;
  if (others.length === 0) return null;
  return (
    <Section
      title="Changes"
      actions={
        <NativeSelect
          aria-label="Compare with"
          data={[
            ...(before === null ? [{ value: '', label: 'from an empty graph' }] : []),
            ...others.map((other) => ({ value: `${other}`, label: `from version ${other}` })),
          ]}
          value={before ?? ''}
          onChange={({ target }) => setChosen(Number(target.value))}
        />
      }
    >
      <Comparison key={before} before={before} after={number} />
    </Section>
  );
}
