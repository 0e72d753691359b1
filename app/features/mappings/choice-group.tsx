import { Box, Group, Paper, Radio, SimpleGrid, Stack, Table, Text } from '@mantine/core';
import { IconArrowDown } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { type Example, GUIDE } from '~/engine/model/guide';
import { CHOICE_NAMES, type Choice } from '~/engine/model/settings';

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

function ExampleView({ loaded, files, graph }: Example): ReactElement {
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

interface ChoiceGroupProps<C extends Choice> {
  label: string;
  choices: readonly C[];
  value: C;
  onChange(choice: C): void;
}

/** One setting: what each choice means, and an example of the chosen one. */
export function ChoiceGroup<C extends Choice>({ label, choices, value, onChange }: ChoiceGroupProps<C>): ReactElement {
  const { example } = GUIDE[value];
  return (
    <Paper p="md">
      <SimpleGrid type="container" cols={{ base: 1, '700px': 2 }}>
        <Radio.Group label={label} value={value} onChange={(choice) => onChange(choice as C)}>
          <Stack gap="xs" mt="xs">
            {choices.map((choice) => (
              <Radio key={choice} value={choice} label={CHOICE_NAMES[choice]} description={GUIDE[choice].meaning} />
            ))}
          </Stack>
        </Radio.Group>
        <Box miw={0}>{example && <ExampleView {...example} />}</Box>
      </SimpleGrid>
    </Paper>
  );
}
