import { Anchor, Button, Group, Text } from '@mantine/core';
import { IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { Link } from 'react-router';
import { send, useWork } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { IconButton } from '~/app/ui/icon-button';
import { Section } from '~/app/ui/page';
import { describeSchedule, type ScheduleSettings } from '~/engine/model/schedule';
import type { ScheduleRow } from '~/services/loads/schedules';
import { useSession } from '../shell/session';
import { ScheduleDialog } from './schedule-dialog';

const nightly = (): ScheduleSettings => ({
  category: null,
  cron: '0 2 * * *',
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
});

export function Schedules({ schedules }: { schedules: ScheduleRow[] }): ReactElement {
  const [edited, setEdited] = useState<ScheduleSettings & { id?: string }>();
  const work = useWork();
  const canEdit = useSession().can('data', 'write');
  return (
    <Section
      title="Schedules"
      actions={
        canEdit && (
          <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => setEdited(nightly())}>
            New schedule
          </Button>
        )
      }
    >
      {schedules.length === 0 ? (
        <Text c="dimmed">None. A schedule loads whatever has been added since the last load.</Text>
      ) : (
        <DataTable
          label="Schedules"
          rows={schedules}
          columns={[
            { title: 'When', wraps: true, cell: (schedule) => describeSchedule(schedule) },
            { title: 'Loads', cell: ({ category }) => category ?? 'All categories' },
            { title: 'Next', cell: ({ nextAt }) => formatTime(nextAt) },
            {
              title: 'Last',
              cell: ({ lastLoadId }) =>
                lastLoadId && (
                  <Anchor component={Link} to={`/loads/${lastLoadId}`}>
                    Open
                  </Anchor>
                ),
            },
            canEdit && {
              title: 'Change',
              isNumber: true,
              cell: (schedule) => (
                <Group gap={2} justify="flex-end" wrap="nowrap">
                  <IconButton label="Change the schedule" icon={IconPencil} onClick={() => setEdited(schedule)} />
                  <IconButton
                    label="Delete the schedule"
                    icon={IconTrash}
                    onClick={() => work.run(() => send('deleteSchedule', { id: schedule.id }))}
                  />
                </Group>
              ),
            },
          ]}
        />
      )}
      {edited && <ScheduleDialog schedule={edited} onClose={() => setEdited(undefined)} />}
    </Section>
  );
}
