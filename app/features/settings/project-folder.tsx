import { Badge, Button, FileButton, Group, Paper, Stack, Text } from '@mantine/core';
import { IconDownload, IconUpload } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { useRef, useState } from 'react';
import { capitalised, counted } from '~/engine/model/wording';
import type { ProjectImport } from '~/services/project/import-project';
import { notify, useWork } from '../../ui/commands';
import { Confirm } from '../../ui/confirm';
import { Problem, Sentences } from '../../ui/messages';
import { sendFile } from '../../ui/upload';
import { useApiLink } from '../shell/api-link';

const COLOURS = { add: 'green', change: 'indigo', delete: 'red' };

export function ProjectFolder(): ReactElement {
  const apiLink = useApiLink();
  const [comparing, applying] = [useWork({ inline: true, reloads: false }), useWork({ inline: true })];
  const [compared, setCompared] = useState<ProjectImport & { file: File }>();
  const resetPicker = useRef<() => void>(null);
  const compare = (file: File | null): void => {
    resetPicker.current?.();
    applying.clear();
    if (file)
      comparing.run(async () => {
        const found = await sendFile<ProjectImport>('/project', file);
        if (found.changes.length) setCompared({ ...found, file });
        else notify('The workspace is as the folder says already.');
      });
  };
  const apply = ({ file, digest }: { file: File; digest: string }): unknown =>
    applying.run(async () => {
      await sendFile(`/project?${new URLSearchParams({ digest })}`, file);
      setCompared(undefined);
      notify('The folder is applied. The next load will use it.');
    });
  return (
    <Paper p="md">
      <Stack gap="sm">
        <Text c="dimmed">
          The ontology, mappings, rules, importers and transformers as files to keep in git. Members, connections,
          destinations and schedules stay out.
        </Text>
        <Group gap="xs">
          <Button
            component="a"
            href={apiLink('/project')}
            download
            variant="default"
            leftSection={<IconDownload size={14} />}
          >
            Export
          </Button>
          <Button
            component="a"
            href={apiLink('/project', { withData: true })}
            download
            variant="default"
            leftSection={<IconDownload size={14} />}
          >
            Export with data
          </Button>
          <FileButton
            accept=".zip"
            resetRef={resetPicker}
            onChange={compare}
            inputProps={{ 'aria-label': 'Zipped project folder' }}
          >
            {(props) => (
              <Button {...props} variant="default" loading={comparing.isPending} leftSection={<IconUpload size={14} />}>
                Import a zip file
              </Button>
            )}
          </FileButton>
        </Group>
        <Problem title="Nothing was imported" message={comparing.problem?.message} />
      </Stack>
      {compared && (
        <Confirm
          title={`Apply ${compared.file.name}?`}
          action={`Apply ${counted(compared.changes.length, 'change')}`}
          size={720}
          work={applying}
          onConfirm={() => apply(compared)}
          onCancel={() => setCompared(undefined)}
        >
          {compared.changes.map(({ subject, action, details }) => (
            <div key={subject}>
              <Group gap="xs" wrap="nowrap">
                <Badge color={COLOURS[action]} style={{ flexShrink: 0 }}>
                  {capitalised(action)}
                </Badge>
                <Text fw={560} className="wraps">
                  {subject}
                </Text>
              </Group>
              <Sentences items={details} shown={4} />
            </div>
          ))}
        </Confirm>
      )}
    </Paper>
  );
}
