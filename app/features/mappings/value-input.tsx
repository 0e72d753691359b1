import { Box, Group, Modal } from '@mantine/core';
import { IconEye, IconMathFunction } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { IconButton } from '~/app/ui/icon-button';
import { problemWith } from '~/engine/formula/check';
import { readerFor } from '~/engine/formula/functions';
import { textLiteral } from '~/engine/formula/tokens';
import { applyEdits } from '~/engine/model/apply-edits';
import { formulaScopeOf } from '~/engine/model/check-formulas';
import { isGiven } from '~/engine/model/mapped-values';
import type { Value } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import type { PropertyType } from '~/engine/model/ontology';
import { FormulaDialog } from '../formulas/formula-dialog';
import { FormulaField } from '../formulas/formula-field';
import { PreviewPanel } from '../preview/preview-panel';
import { ColumnSelect } from './column-select';
import type { StepProps } from './step';

export interface ValueSlot {
  /** What it feeds, in words. */
  name: string;
  /** Its place in the mapping. */
  path: string;
  type?: PropertyType | 'filter';
  value?: Value;
  /** The edit that sets it, or with `null` clears it. */
  editFor(value: Value | null): MappingEdit;
}

export function SlotFormula({
  step,
  slot,
  onClose,
}: {
  step: StepProps;
  slot: ValueSlot;
  onClose(): void;
}): ReactElement {
  const { draft, mapping, rules, edit } = step;
  const { name, path, type = 'text', value: { column, formula } = {}, editFor } = slot;
  return (
    <FormulaDialog
      title={`Formula for ${name}`}
      formula={formula ?? (column === undefined ? '' : `${readerFor(type)}(${textLiteral(column)})`)}
      scope={formulaScopeOf(mapping, rules.context.lookups)}
      type={type}
      preview={(written) => (
        <PreviewPanel draft={{ ...draft, mapping: applyEdits(mapping, [editFor({ formula: written })]) }} path={path} />
      )}
      onApply={(written) => edit(editFor({ formula: written }))}
      onClose={onClose}
    />
  );
}

interface ValueInputProps {
  step: StepProps;
  slot: ValueSlot;
  label?: string;
  description?: ReactNode;
  placeholder?: string;
  error?: ReactNode;
}

/** A column or a formula, and the preview of what it gives. */
export function ValueInput({ step, slot, placeholder = 'Not mapped', ...field }: ValueInputProps): ReactElement {
  const { draft, mapping, rules, edit } = step;
  const { name, path, type, value = {}, editFor } = slot;
  const [dialog, setDialog] = useState<'formula' | 'preview'>();
  const close = (): void => setDialog(undefined);
  const problem =
    value.formula === undefined
      ? undefined
      : problemWith(value.formula, formulaScopeOf(mapping, rules.context.lookups), type);
  return (
    <Group gap={2} wrap="nowrap" align={field.label ? 'flex-end' : 'flex-start'}>
      <Box flex={1} miw={0} me={2}>
        {value.formula === undefined ? (
          <ColumnSelect
            {...field}
            aria-label={field.label ? undefined : `Column for ${name}`}
            placeholder={placeholder}
            columns={mapping.columns}
            value={value.column}
            onChange={(column) => (column ?? value.column) && edit(editFor(column ? { column } : null))}
          />
        ) : (
          <FormulaField
            {...field}
            error={problem?.message ?? field.error}
            name={`Formula for ${name}`}
            formula={value.formula}
            onOpen={() => setDialog('formula')}
            onClear={() => edit(editFor(null))}
          />
        )}
      </Box>
      <Group gap={0} wrap="nowrap" h={36}>
        <IconButton
          label={`Write a formula for ${name}`}
          icon={IconMathFunction}
          onClick={() => setDialog('formula')}
        />
        <Box style={{ visibility: isGiven(value) ? undefined : 'hidden' }}>
          <IconButton label={`Preview ${name}`} icon={IconEye} onClick={() => setDialog('preview')} />
        </Box>
      </Group>
      {dialog === 'formula' && <SlotFormula step={step} slot={slot} onClose={close} />}
      {dialog === 'preview' && (
        <Modal opened title={`Preview of ${name}`} size={900} onClose={close}>
          <PreviewPanel draft={draft} path={path} />
        </Modal>
      )}
    </Group>
  );
}
