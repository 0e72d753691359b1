import { Anchor, Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { DataTable } from '~/app/ui/data-table';
import { QueryPager } from '~/app/ui/list-controls';
import { Section } from '~/app/ui/page';
import { useQuery } from '~/app/ui/page-data';
import { formatCount } from '~/engine/model/wording';
import type { RejectFilter } from '~/engine/query/rejects';
import type { LoadDetail } from '~/services/loads/browse-loads';
import { cellLink } from '../explore/links';
import { useApiLink } from '../shell/api-link';

const CAUSE_PARTS = ['mapping', 'code', 'column'] as const;

export const causeIn = (query: URLSearchParams): NonNullable<RejectFilter['cause']> =>
  Object.fromEntries(CAUSE_PARTS.flatMap((part) => (query.get(part) ? [[part, query.get(part)]] : [])));

export function Rejects({
  loadId,
  report: { causes, rejects, files },
}: {
  loadId: string;
  report: NonNullable<LoadDetail['report']>;
}): ReactElement {
  const cause = causeIn(useQuery()[0]);
  const apiLink = useApiLink();
  return (
    <Section
      title="Rejects"
      actions={
        <>
          {Object.keys(cause).length > 0 && (
            <Anchor component={Link} to="?" preventScrollReset>
              Show all rows
            </Anchor>
          )}
          <Button
            component="a"
            href={apiLink(`/loads/${loadId}/rejects.csv`, cause)}
            download
            variant="default"
            leftSection={<IconDownload size={14} />}
          >
            Download CSV
          </Button>
        </>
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
            cell: ({ mapping, code, column, count }) => (
              <Anchor
                component={Link}
                to={`?${new URLSearchParams({ mapping, code, column: column ?? '' })}`}
                preventScrollReset
              >
                {formatCount(count)}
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
          {
            title: 'Row',
            isNumber: true,
            cell: ({ mapping, file, row, column }) => {
              const [only, namesake] = files.filter((account) => account.mapping === mapping && account.file === file);
              if (!only || namesake) return row;
              return (
                <Anchor component={Link} to={cellLink({ ...only, row, column: column ?? undefined })}>
                  {row}
                </Anchor>
              );
            },
          },
          { title: 'Column', cell: ({ column }) => column },
          { title: 'Value', cell: ({ value }) => value },
          { title: 'Code', cell: (reject) => <span title={reject.message}>{reject.code}</span> },
        ]}
      />
      <QueryPager total={rejects.total} />
    </Section>
  );
}
