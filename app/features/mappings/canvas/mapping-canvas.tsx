import { Button, Group, Modal, Stack } from '@mantine/core';
import { type ReactElement, useMemo, useState } from 'react';
import { notifyProblem } from '~/app/ui/commands';
import { usedColumns } from '~/engine/model/column-uses';
import { sameDocument } from '~/engine/model/document';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { named } from '~/engine/model/ontology';
import { useCopilot } from '../../copilot/context';
import { Diagram, type Editing } from '../../diagram/diagram';
import { Palette } from '../../diagram/palette';
import { ProposalKey } from '../../diagram/proposal-key';
import { withProposal } from '../../diagram/shapes';
import type { Arrangement } from '../../diagram/use-positions';
import { GraphPreviewButton } from '../../preview/graph-preview-button';
import { samplesOf } from '../column-select';
import { possibleEvents } from '../events-step';
import { nodeAddition } from '../nodes-step';
import type { StepProps } from '../step';
import { editsForRemoval, editsForWire, partOfWire } from './gestures';
import { shapesOfMapping } from './mapping-shapes';
import { PartDrawer } from './part-drawer';
import { eventPartId, fieldId, nameIn, nodePartId, partsOf } from './parts';

export default function MappingCanvas({
  step,
  positions,
  arrange,
  canEdit,
}: Arrangement & { step: StepProps; canEdit: boolean }): ReactElement {
  const { draft, mapping, ontology, edit } = step;
  const { offered, isOpen } = useCopilot();
  const [openId, setOpenId] = useState<string>();
  const [choices, setChoices] = useState<MappingEdit[]>([]);
  const [loose, setLoose] = useState(() => Object.keys(positions).flatMap((id) => nameIn(id, 'field') ?? []));
  const parts = useMemo(() => partsOf(mapping, ontology), [mapping, ontology]);
  const card = offered.findLast(
    (one) =>
      isOpen && one.kind === 'mapping' && one.saved?.id === draft.saved?.id && sameDocument(one.base.mapping, mapping),
  );
  const proposed = card?.kind === 'mapping' ? card.mapping : undefined;
  const shapes = useMemo(() => {
    const now = shapesOfMapping(mapping, ontology, loose);
    return proposed ? withProposal(now, shapesOfMapping(proposed, ontology, loose)) : now;
  }, [mapping, proposed, ontology, loose]);
  const happenings = possibleEvents(step);

  const editing: Editing = {
    onDrop(item) {
      const column = nameIn(item, 'field');
      const entity = named(ontology.entities, nameIn(item, 'entity') ?? '');
      const happening = happenings.find((one) => eventPartId(one) === item);
      const addition = entity && nodeAddition(entity, mapping);
      if (column !== undefined) setLoose([...loose, column]);
      if (addition) edit(addition);
      if (happening) edit({ op: 'add_event', ...happening });
      return addition ? nodePartId(addition.node) : column !== undefined || happening ? item : undefined;
    },
    onConnect(from, to, row) {
      // A field that only a card has is not in the mapping yet.
      if (
        shapes.boxes.some(
          ({ id, change, problem, kind }) => id === from && (change === 'added' || (kind === 'field' && problem)),
        )
      )
        return;
      try {
        const edits = editsForWire(
          from,
          parts.find(({ id }) => id === to),
          row,
          step,
        );
        if (edits.length === 1) edit(...edits);
        else setChoices(edits);
      } catch (error) {
        notifyProblem(error);
      }
    },
    onRemove(removed) {
      const edits = editsForRemoval(removed, shapes, parts);
      if (edits.length) edit(...edits);
      const ids = new Set(removed.boxes.map(({ id }) => id));
      const unwired = removed.wires.flatMap(({ from }) => nameIn(from, 'field') ?? []);
      setLoose([...loose, ...unwired].filter((column) => !ids.has(fieldId(column))));
      if (removed.boxes.some(({ kind }) => kind === 'field'))
        arrange(Object.fromEntries(Object.entries(positions).filter(([id]) => !ids.has(id))));
    },
  };
  const used = new Set(usedColumns(mapping));
  const opened = parts.find(({ id }) => id === openId);
  return (
    <Group gap="xs" wrap="nowrap" align="stretch" flex="1 1 0" mih={380}>
      {canEdit && !proposed && (
        <Palette
          onAdd={editing.onDrop}
          groups={{
            Entities: ontology.entities.map(({ name, description }) => ({
              id: `entity:${name}`,
              label: name,
              hint: description,
            })),
            Events: happenings.map((one) => ({ id: eventPartId(one), label: `${one.event} of ${one.subject}` })),
            Fields: mapping.columns.map((column) => ({
              id: fieldId(column.name),
              label: column.displayName ?? column.name,
              hint: samplesOf(column),
              isUsed: used.has(column.name),
            })),
          }}
        />
      )}
      <Diagram
        label="Mapping canvas"
        takesValues
        shapes={shapes}
        positions={positions}
        arrange={arrange}
        editing={canEdit ? editing : undefined}
        onOpen={(shape) => setOpenId('to' in shape ? partOfWire(parts, shape)?.id : shape.id)}
        hint={
          mapping.columns.length
            ? 'Drag an entity and some fields here. Then draw from a field’s dot to a property, or from one entity’s dot to another.'
            : 'This mapping has no fields yet. Detect its columns in the form first.'
        }
      >
        {proposed ? <ProposalKey /> : <GraphPreviewButton draft={draft} />}
      </Diagram>
      {opened && <PartDrawer part={opened} step={step} canEdit={canEdit} onClose={() => setOpenId(undefined)} />}
      <Modal opened={choices.length > 0} title="Which relationship?" size="xs" onClose={() => setChoices([])}>
        <Stack gap={6}>
          {choices.flatMap((choice) =>
            choice.op === 'add_relation' ? (
              <Button
                key={choice.relationship}
                variant="default"
                onClick={() => {
                  edit(choice);
                  setChoices([]);
                }}
              >
                {choice.from} → {choice.relationship} → {choice.to}
              </Button>
            ) : (
              []
            ),
          )}
        </Stack>
      </Modal>
    </Group>
  );
}
