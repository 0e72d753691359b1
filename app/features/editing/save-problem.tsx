import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { Problem, Sentences } from '~/app/ui/messages';
import type { Refusal } from '~/engine/model/refusal';

export interface Conflict {
  /** What was saved since this editor opened. */
  theirChanges: string[];
  takeTheirs(): void;
  overwrite(): void;
}

/** Why a Save was refused and, if someone else saved first, the two ways on. */
export function SaveProblem({ problem, conflict }: { problem?: Refusal; conflict?: Conflict }): ReactElement {
  return (
    <Problem title="Not saved" message={problem?.message}>
      {problem?.kind === 'stale' && conflict && (
        <Stack gap="xs" mt="xs">
          <Text fw={560}>Saved in the meantime</Text>
          <Sentences
            items={
              conflict.theirChanges.length ? conflict.theirChanges : ['Nothing that differs from what you opened.']
            }
          />
          <Group gap="xs">
            <Button variant="default" onClick={conflict.takeTheirs}>
              Discard my edits
            </Button>
            <Button variant="default" onClick={conflict.overwrite}>
              Save mine over it
            </Button>
          </Group>
        </Stack>
      )}
    </Problem>
  );
}
