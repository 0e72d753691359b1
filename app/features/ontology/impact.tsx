import { Group, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { Work } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { DataTable } from '~/app/ui/data-table';
import { Pager } from '~/app/ui/list-controls';
import { Sentences } from '~/app/ui/messages';
import { PAGE_SIZE } from '~/engine/model/paging';
import { STATUSES } from '~/engine/model/status';
import { counted, listed } from '~/engine/model/wording';
import type { ImpactPreview } from '~/services/ontology/save-ontology';
import { StatusBadge } from '../mappings/status-badge';

interface ImpactProps {
  preview: ImpactPreview;
  work: Work;
  onConfirm(): void;
  onCancel(): void;
}

export function ImpactDialog({ preview: { changes, impacts }, ...props }: ImpactProps): ReactElement {
  const [page, setPage] = useState(1);
  const worstFirst = impacts.toSorted((a, b) => STATUSES.indexOf(b.status) - STATUSES.indexOf(a.status));
  const totals = [...Map.groupBy(impacts, ({ kind }) => kind)].map(([kind, { length }]) => counted(length, kind));
  return (
    <Confirm title={`This affects ${listed(totals)}`} action="Save ontology" size="lg" {...props}>
      <Sentences items={changes} shown={5} />
      <DataTable
        label="Affected mappings"
        rows={worstFirst.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
        columns={[
          { title: 'Name', cell: ({ kind, name }) => (kind === 'rule' ? `${name} (rule)` : name) },
          {
            title: 'Status',
            cell: ({ before, status }) => (
              <Group gap={6} wrap="nowrap">
                {before !== status && <StatusBadge status={before} />}
                {before !== status && '→'}
                <StatusBadge status={status} />
              </Group>
            ),
          },
          { title: 'Why', wraps: true, cell: ({ reasons }) => reasons.slice(0, 3).join(' ') },
        ]}
      />
      <Pager total={impacts.length} page={page} onChange={setPage} />
      <Text c="dimmed">
        Renames are carried into mappings and rules. Loads refuse an invalid one until it is mended. The graph stays as
        it is until the next load.
      </Text>
    </Confirm>
  );
}
