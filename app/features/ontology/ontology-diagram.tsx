import { Group } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { type ReactElement, useMemo, useState } from 'react';
import { notifyProblem } from '~/app/ui/commands';
import { sameDocument } from '~/engine/model/document';
import { isEvent, kindOf, type Ontology, type Owner, ownersOf } from '~/engine/model/ontology';
import { removeOwner } from '~/engine/model/ontology-edit';
import { Refusal } from '~/engine/model/refusal';
import { useCopilot } from '../copilot/context';
import { Diagram, type Editing } from '../diagram/diagram';
import { Palette } from '../diagram/palette';
import { ProposalKey } from '../diagram/proposal-key';
import { withProposal } from '../diagram/shapes';
import { SideForm } from '../diagram/side-form';
import type { Arrangement } from '../diagram/use-positions';
import { addOwner } from './additions';
import { shapeIdOf, shapesOfOntology } from './ontology-shapes';
import { type OwnerContext, OwnerForm } from './owner-list';

const ownerAt = (ontology: Ontology, id?: string): Owner | undefined =>
  ownersOf(ontology).find((owner) => [shapeIdOf(owner), `${shapeIdOf(owner)} subject`].includes(id ?? ''));

export default function OntologyDiagram({
  positions,
  arrange,
  canEdit,
  ...context
}: Arrangement & OwnerContext & { canEdit: boolean }): ReactElement {
  const { ontology, saved, change, feedersOf } = context;
  const { offered, isOpen } = useCopilot();
  const [open, setOpen] = useState<{ id: string; isNew?: boolean }>();
  const card = offered.findLast((one) => isOpen && one.kind === 'ontology' && sameDocument(one.base, ontology));
  const proposed = card?.kind === 'ontology' ? card.ontology : undefined;
  const shapes = useMemo(() => {
    const now = shapesOfOntology(ontology, feedersOf);
    return proposed ? withProposal(now, shapesOfOntology(proposed, feedersOf)) : now;
  }, [ontology, proposed, feedersOf]);

  const add = (kind: keyof Ontology, ends?: string[]): string => {
    const id = randomId('');
    change((draft) => addOwner(draft, kind, id, ends));
    setOpen({ id, isNew: true });
    return id;
  };
  const editing: Editing = {
    onDrop: (item) => (item === 'entities' || item === 'events' ? add(item) : undefined),
    onConnect(from, to) {
      const [start, end] = [ownerAt(ontology, from), ownerAt(ontology, to)];
      if (!start || !end || isEvent(start)) return;
      if (isEvent(end)) change((draft) => Object.assign(ownerAt(draft, to) ?? {}, { subject: start.name }));
      else add('relationships', [start.name, end.name]);
    },
    onRemove({ boxes, wires }) {
      if (boxes.length === 0 && wires.every(({ id }) => id.endsWith(' subject')))
        notifyProblem(new Refusal('An event needs a subject. Draw to it from another entity, or delete the event.'));
      change((draft) => {
        for (const { id } of [...wires.filter((wire) => !wire.id.endsWith(' subject')), ...boxes]) {
          const owner = ownerAt(draft, id);
          if (owner) removeOwner(draft, owner);
        }
      });
    },
  };
  const opened = ownerAt(ontology, open?.id);
  const items = [
    { id: 'entities', label: 'Entity' },
    ...(ontology.entities.length ? [{ id: 'events', label: 'Event' }] : []),
  ];
  return (
    <Group gap="xs" wrap="nowrap" align="stretch" flex="1 1 0" mih={380}>
      <Diagram
        label="Ontology diagram"
        shapes={shapes}
        positions={positions}
        arrange={arrange}
        editing={canEdit ? editing : undefined}
        onOpen={({ id }) => setOpen({ id })}
        hint="Drag an entity here. Draw from one entity’s dot to another to relate them."
      >
        {proposed ? <ProposalKey /> : canEdit && <Palette groups={{ Add: items }} onAdd={editing.onDrop} />}
      </Diagram>
      {opened && (
        <SideForm title={opened.name} onClose={() => setOpen(undefined)}>
          <OwnerForm
            {...context}
            kind={kindOf(opened)}
            owner={opened}
            before={ownerAt(saved, opened.id)}
            newId={open?.isNew ? opened.id : undefined}
          />
        </SideForm>
      )}
    </Group>
  );
}
