import { Alert, Paper, SimpleGrid, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { Sentences } from '~/app/ui/messages';
import { Section } from '~/app/ui/page';
import { capitalised, formatCount } from '~/engine/model/wording';
import type { LoadDetail } from '~/services/loads/browse-loads';
import { Changes } from './changes';
import { Rejects } from './rejects';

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

export function LoadReport({
  id,
  report,
  version,
  comparable,
}: LoadDetail & Required<Pick<LoadDetail, 'report' | 'version'>>): ReactElement {
  const hasEvents = Object.keys(report.events).length > 0;
  return (
    <>
      <Figures
        figures={{
          Nodes: version.nodes,
          Relationships: version.edges,
          ...(hasEvents && { Events: version.events }),
          Rejects: version.rejects,
        }}
      />
      {report.warnings.length > 0 && (
        <Alert color="yellow" title="Warnings" p="sm" role="status">
          <Sentences items={report.warnings} />
        </Alert>
      )}
      {!version.isCleanedUp && <Changes key={id} {...version} comparable={comparable} />}
      <SimpleGrid cols={hasEvents ? 3 : 2}>
        <Counts label="Entity" counts={report.nodes} />
        <Counts label="Relationship" counts={report.edges} />
        {hasEvents && <Counts label="Event" counts={report.events} />}
      </SimpleGrid>
      {Object.keys(report.vault).length > 0 && <Counts label="Vault table" counts={report.vault} />}
      {report.causes.length > 0 && <Rejects loadId={id} report={report} />}
      <Section title="Where each row went">
        <DataTable
          label="Rows by file"
          rows={report.files}
          empty="No file was read."
          columns={[
            { title: 'Mapping', cell: ({ mapping }) => mapping },
            { title: 'File', cell: ({ file }) => file },
            { title: 'Snapshot time', cell: ({ snapshotTime }) => formatTime(snapshotTime) },
            ...(['rows', 'loaded', 'filtered', 'overridden', 'rejected'] as const).map((field) => ({
              title: capitalised(field),
              isNumber: true,
              cell: (account: Report['files'][number]) => formatCount(account[field]),
            })),
          ]}
        />
      </Section>
    </>
  );
}
