import { Skeleton, Stack, Text } from '@mantine/core';
import { type ReactElement, useMemo } from 'react';
import { useCommand } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import type { Draft } from '~/engine/model/draft';
import { Diagram } from '../diagram/diagram';
import { shapesOfPicture } from '../diagram/picture-shapes';

const HEIGHT = 440;

export default function GraphPreview({ draft }: { draft: Draft }): ReactElement {
  const { result, problem } = useCommand('previewGraph', draft);
  const shapes = useMemo(() => result && shapesOfPicture(result), [result]);
  if (problem) return <Problem message={problem} />;
  return (
    <Stack gap="xs">
      <Text c="dimmed">
        A sample: the first few nodes that the finished parts would give, and what they link to. Nothing is stored.
      </Text>
      {shapes ? (
        <Diagram label="Graph preview" height={HEIGHT} shapes={shapes} hint="The first records give no node." />
      ) : (
        <Skeleton h={HEIGHT} />
      )}
    </Stack>
  );
}
