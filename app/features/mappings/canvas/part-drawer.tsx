import { Fieldset, Paper, Stack } from '@mantine/core';
import type { ReactElement } from 'react';
import { SideForm } from '../../diagram/side-form';
import { EventCard } from '../events-step';
import { NodeCard } from '../nodes-step';
import { RelationCard } from '../relations-step';
import { RoleInput } from '../role-input';
import type { StepProps } from '../step';
import type { Part } from './parts';

/** A part's own form, for what a wire cannot say: formulas, actions and rules. */
export function PartDrawer({
  part,
  step,
  canEdit,
  onClose,
}: {
  part: Part;
  step: StepProps;
  canEdit: boolean;
  onClose(): void;
}): ReactElement {
  const { nodes, relations, events } = step.mapping;
  const index = Number(part.path.split('.')[1]);
  const [node, relation, event] = [nodes[index], relations[index], events[index]];
  return (
    <SideForm title={part.title} onClose={onClose}>
      <Fieldset variant="unstyled" miw={0} disabled={!canEdit}>
        {part.kind === 'entity' && node && <NodeCard node={node} {...step} />}
        {part.kind === 'link' && relation && <RelationCard relation={relation} {...step} />}
        {part.kind === 'event' && event && (
          <Stack gap="sm">
            <Paper p="md">
              <RoleInput step={step} name="eventDate" />
            </Paper>
            <EventCard mapped={event} {...step} />
          </Stack>
        )}
      </Fieldset>
    </SideForm>
  );
}
