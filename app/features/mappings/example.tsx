import { Anchor, Group, Popover, Stack, Table, Text } from '@mantine/core';
import { IconArrowDown } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { type Example, SETTING_EXAMPLES } from '~/engine/model/guide';

function TinyTable({ caption, lines }: { caption: string; lines: readonly string[] }): ReactElement {
  const [head = [], ...body] = lines.map((line) => line.split(','));
  return (
    <div>
      <Text size="xs" c="dimmed">
        {caption}
      </Text>
      <Table
        aria-label={caption}
        data={{ head, body }}
        w="auto"
        fz="xs"
        withTableBorder
        bg="var(--mantine-color-body)"
        verticalSpacing={1}
        horizontalSpacing={6}
        style={{ whiteSpace: 'nowrap' }}
      />
    </div>
  );
}

export function ExampleView({ loaded, files, graph }: Example): ReactElement {
  return (
    <Stack gap={6} p="sm" bg="var(--panel)" bdrs="md" role="group" aria-label="Example" style={{ overflowX: 'auto' }}>
      <Group gap="sm" align="flex-start">
        {loaded && <TinyTable caption="Loaded before" lines={loaded} />}
        {Object.entries(files).map(([day, lines]) => (
          <TinyTable key={day} caption={`File of ${day}`} lines={lines} />
        ))}
      </Group>
      <IconArrowDown size={15} aria-hidden />
      <TinyTable caption="The graph afterwards" lines={['id,job,from,until', ...graph]} />
    </Stack>
  );
}

/** What a setting means, and a link to its example if it has one. */
export function Meaning({
  setting,
  children,
}: {
  setting: keyof typeof SETTING_EXAMPLES;
  children: string;
}): ReactElement {
  const example = SETTING_EXAMPLES[setting];
  return (
    <>
      {children}{' '}
      {example && (
        <Popover shadow="md" position="bottom-start">
          <Popover.Target>
            <Anchor component="button" type="button" inherit>
              Example
            </Anchor>
          </Popover.Target>
          <Popover.Dropdown p={0}>
            <ExampleView {...example} />
          </Popover.Dropdown>
        </Popover>
      )}
    </>
  );
}
