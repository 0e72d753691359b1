import { Code, Drawer, Skeleton, Stack, Tabs, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { useCommand } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { Pager } from '~/app/ui/list-controls';
import { Problem } from '~/app/ui/messages';
import type { Cells } from '~/engine/query/version';

function Loaded({ name }: { name: string }): ReactElement {
  const [page, setPage] = useState(1);
  const { result, problem } = useCommand('vaultTable', { name, page });
  if (problem) return <Problem message={problem} />;
  if (!result) return <Skeleton h={240} />;
  return (
    <Tabs defaultValue="rows">
      <Tabs.List mb="md">
        <Tabs.Tab value="rows">Rows</Tabs.Tab>
        <Tabs.Tab value="sql">SQL</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="rows">
        <Stack gap="xs">
          <DataTable<Cells>
            label={name}
            rows={result.rows}
            empty="It has no rows."
            columns={result.columns.map((title, index) => ({ title, cell: (cells) => cells[index] }))}
          />
          <Pager total={result.total} page={page} onChange={setPage} />
        </Stack>
      </Tabs.Panel>
      <Tabs.Panel value="sql">
        <Text c="dimmed" mb="xs">
          What version {result.version} ran to make it, in DuckDB’s SQL. A file’s columns are c0, c1 and so on.
        </Text>
        <Code block tabIndex={0} role="region" aria-label={`The SQL of ${name}`}>
          {result.sql}
        </Code>
      </Tabs.Panel>
    </Tabs>
  );
}

export function TableDrawer({
  name,
  isLoaded,
  onClose,
}: {
  name: string;
  isLoaded: boolean;
  onClose(): void;
}): ReactElement {
  return (
    <Drawer opened size={900} title={name} onClose={onClose}>
      {isLoaded ? (
        <Loaded name={name} />
      ) : (
        <Text c="dimmed">Its rows and its SQL show here once it has been loaded.</Text>
      )}
    </Drawer>
  );
}
