import { Box, Button, Group, Modal, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconArrowsMaximize, IconArrowsMinimize } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useCallback, useRef, useState } from 'react';
import type { CodeControls } from '~/app/ui/code-editor';
import { CodeInput } from '~/app/ui/code-input';
import { describeProblem, type FormulaScope, problemWith } from '~/engine/formula/check';
import { explainFormula } from '~/engine/formula/explain';
import { functionsFor } from '~/engine/formula/functions';
import type { PropertyType } from '~/engine/model/ontology';
import { capitalised } from '~/engine/model/wording';
import { Dictionary } from './dictionary';

const PREVIEW_DELAY_MS = 250;

export interface FormulaDialogProps {
  title: string;
  formula: string;
  scope: FormulaScope;
  type?: PropertyType | 'filter';
  /** Shows what a sound formula gives. */
  preview?(formula: string): ReactNode;
  onApply(formula: string): void;
  onClose(): void;
}

export function FormulaDialog({ title, type, preview, onApply, onClose, ...opened }: FormulaDialogProps): ReactElement {
  const [scope] = useState(opened.scope);
  const [formula, setFormula] = useState(opened.formula);
  const [isFull, setFull] = useState(false);
  const controls = useRef<CodeControls>(null);
  const problemIn = useCallback(
    (text: string) => (text.trim() ? problemWith(text, scope, type) : undefined),
    [scope, type],
  );
  const findProblems = useCallback(
    (text: string) => [problemIn(text)].flatMap((one) => (one ? { ...one.spot, message: one.message } : [])),
    [problemIn],
  );
  const problem = problemIn(formula);
  const isSound = formula.trim() !== '' && !problem;

  // The last sound formula stays previewed while the next is typed.
  const lastSound = useRef('');
  if (isSound) lastSound.current = formula;
  const [previewed] = useDebouncedValue(lastSound.current, PREVIEW_DELAY_MS);
  const Resize = isFull ? IconArrowsMinimize : IconArrowsMaximize;
  return (
    // Escape closes the list of completions, and must not take the formula with it.
    <Modal
      opened
      title={title}
      size={1040}
      fullScreen={isFull}
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={formula === opened.formula}
    >
      <Stack gap="sm" h={isFull ? 'calc(100dvh - 80px)' : 'min(620px, 100dvh - 170px)'}>
        <Group align="stretch" wrap="nowrap" flex={1} mih={0}>
          <Stack gap="xs" flex={1} miw={0} style={{ overflowY: 'auto' }}>
            <CodeInput
              label="Formula"
              description="Type a column’s or a function’s name. Ctrl+Space lists them all."
              value={formula}
              language={scope}
              height={isFull ? '36dvh' : 110}
              autoFocus
              controls={controls}
              findProblems={findProblems}
              error={problem && capitalised(describeProblem(formula, problem))}
              onChange={setFormula}
            />
            {isSound && (
              <Text size="xs" c="dimmed" lineClamp={3} style={{ flexShrink: 0 }}>
                {type === 'filter' ? 'Keeps a record if' : 'Gives'} {explainFormula(formula)}.
              </Text>
            )}
            {previewed && <Box opacity={isSound ? 1 : 0.6}>{preview?.(previewed)}</Box>}
          </Stack>
          <Box w={290} pos="relative">
            <Dictionary
              names={functionsFor(scope.properties ? 'rules' : 'mappings')}
              onChoose={(name) => controls.current?.call(name)}
            />
          </Box>
        </Group>
        <Group gap="xs">
          <Button
            variant="subtle"
            color="gray"
            leftSection={<Resize size={15} />}
            me="auto"
            onClick={() => setFull(!isFull)}
          >
            {isFull ? 'Leave full screen' : 'Full screen'}
          </Button>
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button
            disabled={!isSound}
            onClick={() => {
              onApply(formula.trim());
              onClose();
            }}
          >
            Use formula
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
