import { Badge, Button, Drawer, Group, Loader, Paper, Stack, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { notify, useWork } from '~/app/ui/commands';
import { formatTime } from '~/app/ui/format';
import { Pager } from '~/app/ui/list-controls';
import { Problem, Sentences } from '~/app/ui/messages';
import type { Page } from '~/engine/model/paging';
import type { RevisionRow } from '~/services/revisions';

interface HistoryProps {
  load(page: number): Promise<Page<RevisionRow>>;
  /** Puts a revision in the editor. Absent for someone who may only read. */
  restore?(revision: number): Promise<void>;
  hasUnsavedEdits: boolean;
}

export function HistoryButton({ load, restore, hasUnsavedEdits }: HistoryProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const [shown, setShown] = useState<Page<RevisionRow> & { page: number }>();
  const work = useWork({ inline: true, reloads: false });
  const show = (page: number): unknown => work.run(async () => setShown({ ...(await load(page)), page }));
  const restoreRevision = (revision: number): unknown =>
    work.run(async () => {
      await restore?.(revision);
      setOpen(false);
      notify(`Revision ${revision} is in the editor. Nothing is saved yet.`);
    });
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconHistory size={15} />}
        onClick={() => {
          setOpen(true);
          show(1);
        }}
      >
        History
      </Button>
      <Drawer title="History" opened={isOpen} onClose={() => setOpen(false)}>
        <Stack gap="sm">
          <Problem message={work.problem?.message} />
          {restore && hasUnsavedEdits && <Text c="dimmed">Restoring a revision replaces your unsaved edits.</Text>}
          {!shown && work.isPending && <Loader size="sm" />}
          {shown?.rows.map(({ revision, author, createdAt, note, changes }) => (
            <Paper key={revision} p="sm" component="article" aria-label={`Revision ${revision}`}>
              <Group justify="space-between" mb={6} wrap="nowrap" align="flex-start">
                <div>
                  <Text fw={600}>Revision {revision}</Text>
                  <Text size="xs" c="dimmed">
                    {[author, formatTime(createdAt), note].filter(Boolean).join(' · ')}
                  </Text>
                </div>
                {revision === shown.total && <Badge>Current</Badge>}
                {revision < shown.total && restore && (
                  <Button variant="default" onClick={() => restoreRevision(revision)}>
                    Restore
                  </Button>
                )}
              </Group>
              <Sentences items={changes.length ? changes : ['No change.']} shown={5} />
            </Paper>
          ))}
          {shown && <Pager total={shown.total} page={shown.page} onChange={show} />}
        </Stack>
      </Drawer>
    </>
  );
}
