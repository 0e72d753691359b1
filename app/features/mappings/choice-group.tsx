import { Box, Paper, Radio, SimpleGrid, Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { GUIDE } from '~/engine/model/guide';
import { CHOICE_NAMES, type Choice } from '~/engine/model/settings';
import { ExampleView } from './example';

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
