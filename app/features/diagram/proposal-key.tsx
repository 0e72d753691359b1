import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactElement } from 'react';

/** Says that a diagram shows a card which is not applied yet, and what its colours mean. */
export const ProposalKey = (): ReactElement => (
  <Paper px="xs" py={5} role="status">
    <Group gap={6}>
      <Text size="xs">The card would</Text>
      <Badge size="sm" color="green">
        add
      </Badge>
      <Badge size="sm" color="yellow">
        change
      </Badge>
      <Badge size="sm" color="red">
        remove
      </Badge>
    </Group>
  </Paper>
);
