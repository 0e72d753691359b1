import { Button, Group, Modal, Stack } from '@mantine/core';
import { type ReactElement, useMemo, useRef, useState } from 'react';
import { notify, notifyProblem } from '~/app/ui/commands';
import { applyEdits } from '~/engine/model/apply-edits';
import { usedColumns } from '~/engine/model/column-uses';
import { sameDocument } from '~/engine/model/document';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import { named } from '~/engine/model/ontology';
import { listed } from '~/engine/model/wording';
import { useCopilot } from '../../copilot/context';
import { Diagram, type DiagramControls, type Editing } from '../../diagram/diagram';
import { Palette } from '../../diagram/palette';
import { ProposalKey } from '../../diagram/proposal-key';
import { withProposal } from '../../diagram/shapes';
import type { Arrangement } from '../../diagram/use-positions';
import { GraphPreviewButton } from '../../preview/graph-preview-button';
import { nodeAddition, possibleEvents } from '../additions';
import { samplesOf } from '../column-select';
import type { StepProps } from '../step';
import { editsForRemoval, editsForWire, formulasLost, partOfWire } from './gestures';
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
  const diagram = useRef<DiagramControls>(null);
  // A field that has a place is on the canvas, wired or not.
  const placed = JSON.stringify(
    Object.keys(positions)
      .flatMap((id) => nameIn(id, 'field') ?? [])
      .sort(),
  );
  const parts = useMemo(() => partsOf(mapping, ontology), [mapping, ontology]);
  const card = offered.findLast(
    (one) =>
      isOpen && one.kind === 'mapping' && one.saved?.id === draft.saved?.id && sameDocument(one.base.mapping, mapping),
  );
  const proposed = card?.kind === 'mapping' ? card.mapping : undefined;
  const shapes = useMemo(() => {
    const loose: string[] = JSON.parse(placed);
    const now = shapesOfMapping(mapping, ontology, loose);
    return proposed ? withProposal(now, shapesOfMapping(proposed, ontology, loose)) : now;
  }, [mapping, proposed, ontology, placed]);
  const happenings = possibleEvents(step);

  const change = (edits: MappingEdit[]): void => {
    // Tried first, so that a field which the mapping lacks is refused in words.
    const lost = formulasLost(mapping, applyEdits(mapping, edits));
    if (edits.length) edit(...edits);
    if (lost.length) notify(`The formula for ${listed(lost)} is gone. Undo brings it back.`);
  };
  const editing: Editing = {
    onDrop(item) {
      const column = nameIn(item, 'field');
      const entity = named(ontology.entities, nameIn(item, 'entity') ?? '');
      const happening = happenings.find((one) => eventPartId(one) === item);
      const addition = entity && nodeAddition(entity, mapping);
      if (addition) edit(addition);
      if (happening) edit({ op: 'add_event', ...happening });
      return addition ? nodePartId(addition.node) : column !== undefined || happening ? item : undefined;
    },
    onConnect(from, to, row) {
      try {
        const edits = editsForWire(
          from,
          parts.find(({ id }) => id === to),
          row,
          step,
        );
        if (edits.length === 1) change(edits);
        else setChoices(edits);
      } catch (error) {
        notifyProblem(error);
      }
    },
    onRemove: (removed) => change(editsForRemoval(removed, shapes, parts)),
  };
  const used = new Set(usedColumns(mapping));
  const opened = parts.find(({ id }) => id === openId);
  return (
    <Group gap="xs" wrap="nowrap" align="stretch" flex="1 1 0" mih={380}>
      {canEdit && !proposed && (
        <Palette
          onAdd={(item) => (nameIn(item, 'field') === undefined ? editing.onDrop(item) : diagram.current?.place(item))}
          groups={{
            Entities: ontology.entities.map(({ name, description }) => ({
              id: `entity:${name}`,
              label: name,
              hint: description,
            })),
            Fields: mapping.columns.map((column) => ({
              id: fieldId(column.name),
              label: column.displayName ?? column.name,
              hint: samplesOf(column),
              isUsed: used.has(column.name),
            })),
            Events: happenings.map((one) => ({ id: eventPartId(one), label: `${one.event} of ${one.subject}` })),
          }}
        />
      )}
      <Diagram
        label="Mapping canvas"
        takesValues
        controls={diagram}
        shapes={shapes}
        positions={positions}
        arrange={arrange}
        editing={canEdit ? editing : undefined}
        onOpen={(shape) =>
          setOpenId('to' in shape ? partOfWire(parts, shape)?.id : parts.find(({ id }) => id === shape.id)?.id)
        }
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
