import { ActionIcon, Anchor, Badge, Button, Checkbox, Group, Menu, Paper, Text } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { notify, send } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { isReviewable } from '~/engine/model/status';
import { listed } from '~/engine/model/wording';
import type { MappingList, MappingListRow } from '~/services/mappings/browse-mappings';
import type { MappingAction } from '~/services/mappings/mapping-actions';
import { useSession } from '../shell/session';
import { DeleteConfirmation, type Doomed } from './confirmations';
import { StatusBadge } from './status-badge';
import { useMappingActions } from './use-mapping-actions';

const ACTIONS: { action: MappingAction; label: string; fits(row: MappingListRow): boolean }[] = [
  { action: 'revalidate', label: 'Re-validate', fits: ({ status }) => status !== 'valid' },
  { action: 'review', label: 'Mark reviewed', fits: ({ status }) => isReviewable(status) },
  { action: 'enable', label: 'Enable', fits: ({ isEnabled }) => !isEnabled },
  { action: 'disable', label: 'Disable', fits: ({ isEnabled }) => isEnabled },
  { action: 'delete', label: 'Delete', fits: () => true },
];

export function MappingTable({ rows, ontologyRevision }: MappingList): ReactElement {
  const { act, work } = useMappingActions(ontologyRevision);
  const navigate = useNavigate();
  const canEdit = useSession().can('sources', 'write');
  const [selectedIds, setSelectedIds] = useState<string[]>([]);
  const [doomed, setDoomed] = useState<Doomed[]>();
  const selected = rows.filter(({ id }) => selectedIds.includes(id));

  const start = (action: MappingAction, targets: MappingListRow[]): unknown =>
    action === 'delete'
      ? work.run(async () => {
          const facts = await send('deletionFacts', { ids: targets.map(({ id }) => id) });
          setDoomed(facts.map((found, index) => ({ ...(targets[index] as MappingListRow), facts: found })));
        })
      : act(action, targets).then(() => setSelectedIds([]));
  const duplicate = ({ id }: MappingListRow): unknown =>
    work.run(async () => {
      navigate(`/mappings/${await send('duplicateMapping', { id })}`);
      notify('This is the copy. It is left out of loads until you include it.');
    });

  const menu = (row: MappingListRow): ReactElement => (
    <Menu position="bottom-end" width={170}>
      <Menu.Target>
        <ActionIcon size="sm" aria-label={`Actions for ${row.name}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => duplicate(row)}>Duplicate</Menu.Item>
        {ACTIONS.filter(({ fits }) => fits(row)).map(({ action, label }) => (
          <Menu.Item key={action} color={action === 'delete' ? 'red' : undefined} onClick={() => start(action, [row])}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <>
      <DataTable
        label="Mappings"
        rows={rows}
        keyOf={({ id }) => id}
        empty="No mapping matches."
        columns={[
          canEdit && {
            width: 36,
            title: (
              <Checkbox
                size="xs"
                aria-label="Select all on this page"
                checked={selected.length > 0 && selected.length === rows.length}
                indeterminate={selected.length > 0 && selected.length < rows.length}
                onChange={() => setSelectedIds(selected.length ? [] : rows.map(({ id }) => id))}
              />
            ),
            cell: ({ id, name }) => (
              <Checkbox
                size="xs"
                aria-label={`Select ${name}`}
                checked={selectedIds.includes(id)}
                onChange={({ target }) =>
                  setSelectedIds(target.checked ? [...selectedIds, id] : selectedIds.filter((other) => other !== id))
                }
              />
            ),
          },
          {
            title: 'Name',
            cell: ({ id, name }) => (
              <Anchor component={Link} to={`/mappings/${id}`} fw={560}>
                {name}
              </Anchor>
            ),
          },
          {
            title: 'Status',
            cell: ({ status, isEnabled }) => (
              <Group gap={6} wrap="nowrap">
                <StatusBadge status={status} />
                {!isEnabled && <Badge color="gray">Disabled</Badge>}
              </Group>
            ),
          },
          {
            title: 'Source',
            cell: ({ source }) => (
              <Anchor component={Link} to={`/sources/${source.id}`} c="inherit">
                {source.name}
              </Anchor>
            ),
          },
          { title: 'Entities', wraps: true, cell: ({ entities }) => listed(entities, 3) },
          canEdit && { title: 'Actions', isNumber: true, width: 70, cell: menu },
        ]}
      />
      {selected.length > 0 && (
        <Paper p="xs" ps="sm" shadow="md" pos="sticky" bottom={16} role="toolbar" aria-label="Selected mappings">
          <Group gap="xs">
            <Text fw={560} flex={1}>
              {selected.length} selected
            </Text>
            {ACTIONS.filter(({ fits }) => selected.some(fits)).map(({ action, label, fits }) => (
              <Button
                key={action}
                variant="default"
                disabled={work.isPending}
                onClick={() => start(action, selected.filter(fits))}
              >
                {label}
              </Button>
            ))}
          </Group>
        </Paper>
      )}
      {doomed && (
        <DeleteConfirmation
          doomed={doomed}
          work={work}
          onConfirm={() => act('delete', doomed).then(() => setDoomed(undefined))}
          onCancel={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
