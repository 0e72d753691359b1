import { Box, Group, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { sum } from '~/engine/model/collections';
import type { Preview } from '~/engine/model/preview';
import { formatCount } from '~/engine/model/wording';

const percent = (share: number): string => (share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`);

export function Distribution({ bars }: { bars: Preview['distribution'] }): ReactElement {
  const most = bars[0]?.count ?? 1;
  const rest = 1 - sum(bars.map(({ share }) => share));
  return (
    <Stack component="figure" aria-label="Value distribution" gap={3} m={0} w={230} style={{ flexShrink: 0 }}>
      <Text component="figcaption" size="xs" fw={560} c="dimmed" py={6}>
        Commonest values
      </Text>
      {bars.map(({ value, count, share }) => (
        <Box key={JSON.stringify(value)} pos="relative" px={6} py={2} title={percent(share)}>
          <Box
            pos="absolute"
            top={0}
            bottom={0}
            left={0}
            w={`${(count / most) * 100}%`}
            bg="var(--mantine-primary-color-light)"
            bdrs="sm"
          />
          <Group pos="relative" justify="space-between" wrap="nowrap" gap="xs">
            <Text size="xs" truncate fs={value === null ? 'italic' : undefined}>
              {value ?? 'unknown'}
            </Text>
            <Text size="xs">{formatCount(count)}</Text>
          </Group>
        </Box>
      ))}
      {rest > 1e-9 && (
        <Text size="xs" c="dimmed" px={6}>
          All others: {percent(rest)}
        </Text>
      )}
    </Stack>
  );
}
