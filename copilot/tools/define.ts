import { z } from 'zod';
import type { Access, Grant } from '../../engine/model/grants';
import type { Card } from '../cards/card';
import type { Turn } from '../turn';

export interface ToolOutcome {
  /** For the person, as plain lines; `- ` starts a list item. It may hold names and counts, but never a cell. */
  summary: string;
  cards?: Card[];
  /** More for a model. Cells may only stand in lists named `samples`. */
  details?: object;
}

export interface CopilotTool<Input = unknown> {
  description: string;
  input: z.ZodType<Input>;
  /** On top of ontology read, which every tool needs. */
  needs: [Grant, Access];
  /** Whether it makes cards; a refusal then counts as a blocked one. */
  proposes: boolean;
  run(input: Input, turn: Turn): Promise<ToolOutcome>;
}

export const defineTool = <Input>(tool: CopilotTool<Input>): CopilotTool<Input> => tool;

export const mappingName = z
  .string()
  .optional()
  .describe('A saved mapping’s name. Leave out for the one in the editor.');
export const fileName = z.string().optional().describe('An attached file’s name. Leave out for the newest.');
