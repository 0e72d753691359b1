import { Alert, Anchor, Paper, SimpleGrid, Text } from '@mantine/core';
import { Link } from '@remix-run/react';
import type { ReactElement } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { QueryPager } from '~/app/ui/list-controls';
import { Sentences } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { useQuery } from '~/app/ui/page-data';
import { formatCount } from '~/engine/model/wording';
import type { LoadDetail } from '~/services/loads/browse-loads';

type Report = NonNullable<LoadDetail['report']>;

export function Figures({ figures }: { figures: Record<string, number> }): ReactElement {
  return (
    <SimpleGrid cols={Object.keys(figures).length}>
      {Object.entries(figures).map(([label, count]) => (
        <Paper key={label} p="md" role="group" aria-label={label}>
          <Text size="xs" c="dimmed" fw={560}>
            {label}
          </Text>
          <Text fz={24} fw={620} lh={1.3}>
            {formatCount(count)}
          </Text>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function Counts({ label, counts }: { label: string; counts: Record<string, number> }): ReactElement {
  return (
    <div>
      <DataTable
        label={`Count by ${label.toLowerCase()}`}
        rows={Object.entries(counts)}
        empty="None."
        columns={[
          { title: label, cell: ([name]) => name },
          { title: 'Count', isNumber: true, cell: ([, count]) => formatCount(count) },
        ]}
      />
    </div>
  );
}

function Rejects({ causes, rejects }: Report): ReactElement {
  const code = useQuery()[0].get('code');
  return (
    <Section
      title="Rejects"
      actions={
        code && (
          <Anchor component={Link} to="?" preventScrollReset>
            Show all rows
          </Anchor>
        )
      }
    >
      <DataTable
        label="Causes"
        rows={causes}
        columns={[
          { title: 'Cause', wraps: true, cell: ({ message }) => message },
          { title: 'Mapping', cell: ({ mapping }) => mapping },
          { title: 'Column', cell: ({ column }) => column },
          {
            title: 'Count',
            isNumber: true,
            cell: (cause) => (
              <Anchor component={Link} to={`?code=${cause.code}`} preventScrollReset>
                {formatCount(cause.count)}
              </Anchor>
            ),
          },
        ]}
      />
      <DataTable
        label="Rejected rows and cells"
        rows={rejects.rows}
        columns={[
          { title: 'File', cell: ({ file }) => file },
          { title: 'Row', isNumber: true, cell: ({ row }) => row },
          { title: 'Column', cell: ({ column }) => column },
          { title: 'Value', cell: ({ value }) => value },
          { title: 'Code', cell: (reject) => <span title={reject.message}>{reject.code}</span> },
        ]}
      />
      <QueryPager total={rejects.total} />
    </Section>
  );
}

export function LoadReport({ report, version }: Required<Pick<LoadDetail, 'report' | 'version'>>): ReactElement {
  return (
    <>
      <Figures figures={{ Nodes: version.nodes, Relationships: version.edges, Rejects: version.rejects }} />
      {report.warnings.length > 0 && (
        <Alert color="yellow" title="Warnings" p="sm" role="status">
          <Sentences items={report.warnings} />
        </Alert>
      )}
      <SimpleGrid cols={2}>
        <Counts label="Entity" counts={report.nodes} />
        <Counts label="Relationship" counts={report.edges} />
      </SimpleGrid>
      {report.causes.length > 0 && <Rejects {...report} />}
      <Section title="Where each row went">
        <DataTable
          label="Rows by file"
          rows={report.files}
          empty="No file was read."
          columns={[
            { title: 'Mapping', cell: ({ mapping }) => mapping },
            { title: 'File', cell: ({ file, snapshotTime }) => <span title={formatTime(snapshotTime)}>{file}</span> },
            ...(['rows', 'loaded', 'overridden', 'rejected'] as const).map((field) => ({
              title: field.charAt(0).toUpperCase() + field.slice(1),
              isNumber: true,
              cell: (account: Report['files'][number]) => formatCount(account[field]),
            })),
          ]}
        />
      </Section>
    </>
  );
}
