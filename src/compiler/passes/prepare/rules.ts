import type { IrEditor } from '../../rewrite/ir-editor.ts';

/** Every step that Prepare can take. */
export const RULE_IDS = [
  'prepare.unreachable-block',
  'prepare.one-way-branch',
  'prepare.variable-records',
  'prepare.constant-bits',
  'prepare.dead-code',
  'prepare.repeated-code',
  'prepare.one-input-phi',
  'prepare.constant-offset',
  'prepare.far-offset',
  'prepare.kernel-segment',
  'prepare.kernel-argument',
  'prepare.lds-size',
  'prepare.lds-address',
  'prepare.compile-time-question',
  'prepare.split-barrier',
  'prepare.memory-loop',
  'prepare.reduction',
  'prepare.masked-access',
  'prepare.by-elements',
  'prepare.float-remainder',
  'prepare.wide-division',
  'prepare.wide-conversion',
  'prepare.private-atomic',
  'prepare.maybe-private-atomic',
  'prepare.pointer-atomic',
  'prepare.atomic-loop',
  'prepare.narrow-exchange',
  'prepare.switch',
  'prepare.one-entry',
  'prepare.endless-loop',
  'prepare.one-return',
  'prepare.one-latch',
  'prepare.own-exit',
  'prepare.untangle',
  'prepare.own-join',
  'prepare.carry-value',
  'prepare.lcssa',
  'prepare.select-at-join',
  'prepare.select-at-exit',
  'prepare.mask-if',
  'prepare.mask-else',
  'prepare.mask-loop',
  'prepare.uniform-phi',
  'prepare.block-order',
  'prepare.wide-boolean',
  'prepare.late-boolean',
  'prepare.uniform-branch',
  'prepare.uniform-load',
] as const;

export type Editor = IrEditor<(typeof RULE_IDS)[number]>;

/** How one instruction is written out. */
export interface Expansion {
  readonly rule: (typeof RULE_IDS)[number];
  why(this: void): string;
  write(editor: Editor): void;
}
